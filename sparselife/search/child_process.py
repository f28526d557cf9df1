"""Python in a process of its own: for another core, or for work that only a kill can stop."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, TypeVar

from sparselife.support.cancellation import Cancellation

T = TypeVar("T")

# Not `multiprocessing`, which would run the user's own program again in the child, and import
# from the working folder.
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
_PAUSE = 0.05  # seconds


class ChildFailed(Exception):
    """The process ended before its work did. The message says how."""


class Child:
    """A process that runs one generator after another. It ends when we do."""

    def __init__(self, cancellation: Cancellation) -> None:
        folders = [each for each in sys.path if os.path.realpath(each) != os.path.realpath(".")]
        folders.append(str(Path(__file__).parents[2]))  # which may be the working one
        with cancellation.starting_workers():
            self._process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, folders)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
            )

    def results(self, work: Callable[[], Iterator[T]]) -> Iterator[T]:
        """What the work yields there. This blocks, so it belongs in a thread."""
        assert self._process.stdin and self._process.stdout
        try:
            _send(work, self._process.stdin)
            while not isinstance(message := pickle.load(self._process.stdout), StopIteration):
                if isinstance(message, Exception):
                    raise message
                yield message
        except (OSError, EOFError, pickle.UnpicklingError):
            code = self.kill()
            how = f"signal {-code}" if code < 0 else f"exit code {code}"
            raise ChildFailed(f"its process ended with {how}, perhaps for lack of memory") from None

    def kill(self) -> int:
        """End the process, and return its exit code."""
        self._process.kill()
        return self._process.wait()

    def close(self) -> None:
        """End the process, once no thread reads from it."""
        self.kill()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):  # what is left in its buffer has no reader
                pipe.close()


@contextmanager
def in_child(
    work: Callable[[], Iterator[T]], cancellation: Cancellation
) -> Iterator[Iterator[T | None]]:
    """Gives the work's results, and None after every short wait. On leaving, the child is gone."""
    inbox: SimpleQueue[T | Exception] = SimpleQueue()

    def carry() -> None:
        try:
            for result in child.results(work):
                inbox.put(result)
            inbox.put(StopIteration())
        except Exception as error:
            inbox.put(error)

    with cancellation.deferred(), ExitStack() as stack:
        child, courier = Child(cancellation), threading.Thread(target=carry, daemon=True)
        stack.callback(child.close)
        courier.start()
        stack.callback(courier.join)
        stack.callback(child.kill)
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


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def serve() -> None:
    """The child's side."""
    works: SimpleQueue[Callable[[], Iterator[Any]]] = SimpleQueue()

    def listen() -> None:
        """A parent that is killed cannot kill us, but its end of the pipe closes."""
        try:
            while True:
                works.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(1)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            for result in works.get()():
                _send(result, sys.stdout.buffer)
            _send(StopIteration(), sys.stdout.buffer)
        except Exception as error:
            _send(ChildFailed(f"{type(error).__name__}: {error}"), sys.stdout.buffer)
