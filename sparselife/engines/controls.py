"""What a caller allows a piece of work, and how it keeps watch on it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, Protocol

from sparselife.engines.stepper import Stepper
from sparselife.errors import Notice, Result
from sparselife.model.board import Board
from sparselife.support.cancellation import Cancellation


class ShowProgress(Protocol):
    def __call__(self, done: int, /, news: str = "") -> None:
        """It may raise `Cancelled`."""


# Given what is counted, and how many there will be (0 if unknown).
Progress = Callable[[str, int], AbstractContextManager[ShowProgress]]


def no_progress(noun: str, total: int) -> AbstractContextManager[ShowProgress]:
    return nullcontext(lambda done, news="": None)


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

    def step(self, board: Board, generations: int) -> Result[Board]:
        """Return a later board. Ctrl-C or the memory cap cuts it short on a whole generation."""
        with self.progress("generations", generations) as show:
            later, reason = self.stepper.advance(board, generations, show, self.cancellation)
        return Result(later, cut_short_by=reason)

    def spare_stepper(self) -> Stepper:
        """Under the same cap, for work on the side: it leaves the board's own engines warm."""
        return Stepper(memory=self.memory)
