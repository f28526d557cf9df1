"""What a caller allows a piece of work, and how it keeps watch on it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from sparselife.engines.stepper import Stepper
from sparselife.errors.notices import Notice
from sparselife.support.cancellation import Cancellation

# Given what is counted and how many there will be (0 if unknown), it gives a function to call with
# the number done so far.
Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]


def no_progress(noun: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


class Controls(NamedTuple):
    """Every operation that can take long takes one of these."""

    stepper: Stepper  # which has the memory cap, and keeps its engines warm
    progress: Progress
    cancellation: Cancellation
    notify: Callable[[Notice], None] = lambda notice: None  # of what cannot wait for the result

    @staticmethod
    def unwatched(stepper: Stepper | None = None) -> "Controls":
        return Controls(stepper or Stepper(), no_progress, Cancellation())

    @property
    def memory(self) -> int:
        return self.stepper.memory

    def spare_stepper(self) -> Stepper:
        """Under the same cap, for work on the side: it leaves the board's own engines warm."""
        return Stepper(memory=self.memory)
