"""The menu's moving picture of a pattern."""

from time import monotonic

from sparselife.engines.catalogue import BIGINT
from sparselife.engines.stepper import Stepper
from sparselife.model import soups
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import LIFE
from sparselife.model.world import PLANE

NOISE = PatternFile(soups.noise(Box.at(0, 0, 36, 16), 0.35, seed=1))

_FRAME = 0.1  # seconds
_LOOK_AHEAD = 24  # generations that the stage has room for
_LONGEST = 300  # before it starts again
_LARGEST_MOVING = 600 * 600  # cells; a larger pattern would keep the keys waiting


class Preview:
    """Plays on a fixed stage, and starts again once the pattern has left it."""

    def __init__(self, pattern: PatternFile | None) -> None:
        cells, rule = (pattern.cells, pattern.rule or LIFE) if pattern else (EMPTY, LIFE)
        self.board = self._start = Board(cells, PLANE, rule)
        self._stepper, self._due = Stepper(BIGINT), monotonic() + 4 * _FRAME
        now = cells.bounds
        self._moves = bool(now and now.grown(rule.range * _LOOK_AHEAD).area <= _LARGEST_MOVING)
        later = self._stepper.step(self.board, _LOOK_AHEAD).cells.bounds if self._moves else now
        self.stage = now and now.joined(later or now).grown(1)

    def tick(self) -> bool:
        """Says whether the picture has changed."""
        if self.stage is None or not self._moves or monotonic() < self._due:
            return False
        board = self._stepper.step(self.board, 1)
        is_over = board.generation > _LONGEST or not board.cells.cropped(self.stage)
        self.board, self._due = self._start if is_over else board, monotonic() + _FRAME * 0.9
        return True
