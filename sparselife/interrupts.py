"""Signals on our own terms: a step ends on a whole generation, and an exit tidies up first."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any


class Terminated(SystemExit):
    """A hang-up, or a request to end. The prompt's event loop would swallow any other kind."""

    def __init__(self, number: int) -> None:
        super().__init__(128 + number)
        self.signal = number


@contextmanager
def raise_on_termination() -> Iterator[None]:
    """Inside, such a signal unwinds the stack, so that every `finally` gets its turn."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    numbers = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]

    def unwind(number: int, _: object) -> None:
        for each in numbers:  # a closing terminal may send a second one, in mid-save
            signal.signal(each, signal.SIG_IGN)
        raise Terminated(number)

    with ExitStack() as stack:
        for number in numbers:
            stack.enter_context(handled_by(unwind, number))
        yield


class Latch:
    """A signal handler that only remembers the signal."""

    pressed = False

    def __call__(self, *_: object) -> None:
        self.pressed = True


@contextmanager
def deferred() -> Iterator[Latch]:
    """Inside, Ctrl-C sets the latch in place of raising KeyboardInterrupt."""
    latch = Latch()
    ours = _handler() is signal.default_int_handler
    with handled_by(latch) if ours else nullcontext():
        yield latch


def allowed() -> AbstractContextManager[None]:
    """Inside, Ctrl-C raises even under `deferred`: for long work that is safe to drop."""
    is_deferred = isinstance(_handler(), Latch)
    return handled_by(signal.default_int_handler) if is_deferred else nullcontext()


def _handler() -> object:
    # Signals reach only the main thread, and only it may change their handlers.
    is_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGINT) if is_main else None


@contextmanager
def handled_by(handler: Any, number: int = signal.SIGINT) -> Iterator[None]:
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
