"""The process's signals: Ctrl-C becomes a cancellation, and an exit tidies up first."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from types import FrameType
from typing import Any

from sparselife.support.cancellation import Cancellation, Cancelled

_RETRY = 0.02  # seconds


class Terminated(SystemExit):
    """A hang-up, or a request to end. The prompt's loop swallows all but a SystemExit."""

    def __init__(self, number: int) -> None:
        super().__init__(128 + number)
        self.signal = number


@contextmanager
def raise_on_termination() -> Iterator[None]:
    """Make SIGTERM and SIGHUP raise `Terminated`, so that every `finally` gets its turn."""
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


class SigintBlocked(Cancellation):
    """A cancellation whose workers leave Ctrl-C and hang-ups to the parent process."""

    @contextmanager
    def starting_workers(self) -> Iterator[None]:
        """Block the signals, for new processes to inherit. No handler is changed."""
        with ExitStack() as stack:
            if hasattr(signal, "pthread_sigmask"):
                before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGHUP])
                stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
            yield


class _CtrlC(SigintBlocked):
    """The handler of SIGINT."""

    waits_for_imports = False

    def __call__(self, _: int, frame: FrameType | None) -> None:
        if self.waits_for_imports and not self.is_deferred and _is_importing(frame):
            _interrupt_soon()
        else:
            self.request()


CTRL_C = _CtrlC()


def listening() -> AbstractContextManager[None]:
    """Return a context in which Ctrl-C goes to `CTRL_C`, unless our caller has ignored it."""
    is_ours = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    return handled_by(CTRL_C) if is_ours else nullcontext()


@contextmanager
def survivable() -> Iterator[None]:
    """Make Ctrl-C wait for the end of an import or a finalizer, for a program that goes on.

    It would leave an import broken for good, and in a finalizer it would only be printed.
    """
    usual = sys.unraisablehook

    def hook(fault: "sys.UnraisableHookArgs") -> None:
        if fault.exc_type is Cancelled:
            _interrupt_soon()
        else:
            usual(fault)

    if os.name == "posix":  # elsewhere, a process cannot send itself Ctrl-C
        CTRL_C.waits_for_imports, sys.unraisablehook = True, hook
    try:
        yield
    finally:
        CTRL_C.waits_for_imports, sys.unraisablehook = False, usual


def _is_importing(frame: FrameType | None) -> bool:
    while frame and not frame.f_code.co_filename.startswith("<frozen importlib"):
        frame = frame.f_back
    return frame is not None


def _interrupt_soon() -> None:
    import threading

    threading.Timer(_RETRY, os.kill, (os.getpid(), signal.SIGINT)).start()


@contextmanager
def handled_by(handler: Any, number: int = signal.SIGINT) -> Iterator[None]:
    previous = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
