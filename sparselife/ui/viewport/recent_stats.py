"""The last populations, and whether the board repeats, for the status line."""

from collections import deque

from sparselife.engines.base import CycleFinder, Snapshot
from sparselife.model.board import Board

_SPARKLINE_LENGTH = 10
_FRAMES_PER_RESTART = 64  # a finder that has waited long is slow to notice a new cycle


class RecentStats:
    def __init__(self, board: Board) -> None:
        self.populations: deque[int] = deque(maxlen=_SPARKLINE_LENGTH)
        self.repeats = False
        self._frames = 0
        self._long_cycles = self._short_cycles = CycleFinder()
        self.see(board)

    def see(self, board: Board) -> None:
        """Take in a later generation of the same pattern."""
        self.populations.append(board.population)
        if self._frames % _FRAMES_PER_RESTART == 0:
            self._short_cycles = CycleFinder()
        self._frames += 1
        finders = self._short_cycles, self._long_cycles
        self.repeats = self.repeats or any(
            each.see(1, Snapshot(board.clocked().cells)) for each in finders
        )
