"""Work in a thread, so that keys never wait for it."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from typing import Generic, TypeVar

from sparselife.engines.controls import Controls
from sparselife.engines.stepper import Stepper
from sparselife.support.cancellation import Cancellation

T = TypeVar("T")


class Job(Generic[T]):
    """It starts at once. A quick one is done before this returns, as a thread would cost more."""

    def __init__(
        self, work: Callable[[Controls], T], stepper: Stepper, is_quick: bool = False
    ) -> None:
        self._cancellation, self._done = Cancellation(), threading.Event()
        self._error: BaseException | None = None
        shown = nullcontext(lambda *_: self._cancellation.check())
        controls = Controls(stepper, lambda *_: shown, self._cancellation)
        thread = threading.Thread(target=self._work, args=(work, controls), daemon=True)
        thread.run() if is_quick else thread.start()

    def _work(self, work: Callable[[Controls], T], controls: Controls) -> None:
        try:
            self._value = work(controls)
        except BaseException as error:  # for the main thread to raise
            self._error = error
        self._done.set()

    def wait(self, seconds: float = 0) -> bool:
        """Return whether it is done, after at most this long."""
        return self._done.wait(seconds)

    def cancel(self) -> None:
        self._cancellation.abandon()

    def value(self) -> T:
        """Return what the finished work returned, or raise what it raised."""
        if self._error:
            raise self._error
        return self._value
