"""Ctrl-C at moments of our choosing, so that a step always ends on a whole generation."""

import signal
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any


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
    with _handled_by(latch) if ours else nullcontext():
        yield latch


def allowed() -> AbstractContextManager[None]:
    """Inside, Ctrl-C raises even under `deferred`: for long work that is safe to drop."""
    is_deferred = isinstance(_handler(), Latch)
    return _handled_by(signal.default_int_handler) if is_deferred else nullcontext()


def _handler() -> object:
    # Signals reach only the main thread, and only it may change their handlers.
    is_main = threading.current_thread() is threading.main_thread()
    return signal.getsignal(signal.SIGINT) if is_main else None


@contextmanager
def _handled_by(handler: Any) -> Iterator[None]:
    previous = signal.signal(signal.SIGINT, handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
