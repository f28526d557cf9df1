"""Runs a generator in a process of its own, for work that only a kill can stop."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import IO, TypeVar

from sparselife.support.cancellation import Cancellation

T = TypeVar("T")

# Not `multiprocessing`, which would run the user's own program again in the child.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_PAUSE = 0.05  # seconds


class ChildFailed(Exception):
    """The process ended before its work did. The message says how."""


@contextmanager
def in_child(
    work: Callable[[], Iterator[T]], cancellation: Cancellation
) -> Iterator[Iterator[T | None]]:
    """Gives the work's results, and None after every short wait. On leaving, the child is gone."""
    with cancellation.deferred(), ExitStack() as stack:
        with cancellation.starting_workers():
            child = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )
        inbox: SimpleQueue[T | Exception] = SimpleQueue()
        courier = threading.Thread(target=_carry, args=(work, child, inbox), daemon=True)
        stack.callback(_end, child, courier)
        courier.start()
        yield _results(inbox, cancellation)


def _results(inbox: SimpleQueue[T | Exception], cancellation: Cancellation) -> Iterator[T | None]:
    while True:
        cancellation.check()
        try:
            message = inbox.get(timeout=_PAUSE)
        except Empty:
            yield None
            continue
        if isinstance(message, StopIteration):
            return
        if isinstance(message, Exception):
            raise message
        yield message


def _carry(
    work: object, child: "subprocess.Popen[bytes]", inbox: SimpleQueue[T | Exception]
) -> None:
    """In a thread, since a pipe can block."""
    assert child.stdin and child.stdout
    try:
        _send(work, child.stdin)
        while True:
            inbox.put(pickle.load(child.stdout))
    except (OSError, EOFError, pickle.UnpicklingError):
        child.kill()
        code = child.wait()
        how = f"signal {-code}" if code < 0 else f"exit code {code}"
        inbox.put(ChildFailed(f"its process ended with {how}, perhaps for lack of memory"))


def _end(child: "subprocess.Popen[bytes]", courier: threading.Thread) -> None:
    child.kill()
    child.wait()
    if courier.is_alive():
        courier.join()
    for pipe in filter(None, (child.stdin, child.stdout)):
        with suppress(OSError):  # what is left in its buffer has no reader
            pipe.close()


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The child's side."""
    try:
        work = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        for result in work():
            _send(result, sys.stdout.buffer)
        _send(StopIteration(), sys.stdout.buffer)
    except Exception as error:
        _send(ChildFailed(f"{type(error).__name__}: {error}"), sys.stdout.buffer)


def _end_with_parent() -> None:
    """A parent that is killed cannot kill us, but its end of the pipe closes."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)
