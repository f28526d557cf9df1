"""The board's recent health, for the status line."""

from collections import deque

from sparselife.engines.base import Snapshot
from sparselife.engines.cycles import CycleFinder
from sparselife.model.board import Board

_SPARKS = 10
_SHORT_MEMORY = 64  # frames; a finder that has waited long is slow to notice a new cycle


class RecentStats:
    def __init__(self, board: Board) -> None:
        self.populations: deque[int] = deque(maxlen=_SPARKS)
        self.repeats = False
        self._frames = 0
        self._patient = self._quick = CycleFinder()
        self.see(board)

    def see(self, board: Board) -> None:
        """Take in a later generation of the same pattern."""
        self.populations.append(board.population)
        if self._frames % _SHORT_MEMORY == 0:
            self._quick = CycleFinder()
        self._frames += 1
        finders = self._quick, self._patient
        self.repeats = self.repeats or any(each.see(1, Snapshot(board.cells)) for each in finders)
