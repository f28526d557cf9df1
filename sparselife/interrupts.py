"""Signals on our own terms: a step ends on a whole generation, and an exit tidies up first."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from types import FrameType
from typing import Any

_RETRY = 0.02  # seconds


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

    def __init__(self, replaced: object) -> None:
        self.replaced, self.pressed = replaced, False

    def __call__(self, *_: object) -> None:
        self.pressed = True


@contextmanager
def deferred() -> Iterator[Latch]:
    """Inside, Ctrl-C sets the latch in place of raising KeyboardInterrupt."""
    latch = Latch(_handler())
    ours = latch.replaced in (signal.default_int_handler, _interrupt_outside_imports)
    with handled_by(latch) if ours else nullcontext():
        yield latch


def allowed() -> AbstractContextManager[None]:
    """Inside, Ctrl-C raises even under `deferred`: for long work that is safe to drop."""
    latch = _handler()
    return handled_by(latch.replaced) if isinstance(latch, Latch) else nullcontext()


@contextmanager
def survivable() -> Iterator[None]:
    """For a program that goes on after Ctrl-C. Inside, it waits for the end of an import, which
    it would leave broken for good, and of a finalizer, where it would only be printed."""
    usual = sys.unraisablehook

    def hook(fault: "sys.UnraisableHookArgs") -> None:
        if fault.exc_type is KeyboardInterrupt:
            _interrupt_soon()
        else:
            usual(fault)

    is_ours = _handler() is signal.default_int_handler and os.name == "posix"
    with ExitStack() as stack:
        if is_ours:
            stack.enter_context(handled_by(_interrupt_outside_imports))
            stack.callback(setattr, sys, "unraisablehook", usual)
            sys.unraisablehook = hook
        yield


def _interrupt_outside_imports(_: int, frame: FrameType | None) -> None:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    if frame is None:
        raise KeyboardInterrupt
    _interrupt_soon()


def _interrupt_soon() -> None:
    threading.Timer(_RETRY, os.kill, (os.getpid(), signal.SIGINT)).start()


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
