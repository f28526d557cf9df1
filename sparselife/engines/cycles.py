"""Noticing that a board has come round, so that the laps that are left can be skipped."""

from collections import deque
from typing import NamedTuple

from sparselife.engines.base import Mark


class Lap(NamedTuple):
    generations: int
    dx: int
    dy: int


class LapFinder:
    """Brent's method: compare each mark with an anchor, which is replaced after ever longer
    waits. The latest marks are tried too, as most boards end in a very short cycle."""

    def __init__(self, latest: int = 1) -> None:
        self._latest: deque[tuple[int, Mark]] = deque(maxlen=latest)  # each after its age
        self._anchor: list[tuple[int, Mark]] = []
        self._age = self._marks = 0

    def see(self, made: int, mark: Mark | None) -> Lap | None:
        """Take in the mark that came `made` generations after the last."""
        self._age += made
        if mark is None or (made == 0 and self._anchor):
            return None
        earlier, self._marks = [*reversed(self._latest), *self._anchor], self._marks + 1
        self._latest.append((self._age, mark))
        if self._marks.bit_count() == 1:
            self._anchor = [(self._age, mark)]
        for age, other in earlier:
            if other.shape == mark.shape:
                return Lap(self._age - age, mark.x - other.x, mark.y - other.y)
        return None
