"""Noticing that a board has come round, so that the laps that are left can be skipped."""

from typing import NamedTuple

from sparselife.engines.base import Mark


class Lap(NamedTuple):
    generations: int
    dx: int
    dy: int


class LapFinder:
    """Brent's method: compare each mark with an anchor, which is replaced after ever longer
    waits. The mark just before is tried too, as most boards end in a very short cycle."""

    def __init__(self) -> None:
        self._earlier: list[tuple[int, Mark]] = []  # the last and the anchor, with their ages
        self._age = self._marks = 0

    def see(self, made: int, mark: Mark | None) -> Lap | None:
        """Take in the mark that came `made` generations after the last."""
        self._age += made
        if mark is None or made == 0:
            return None
        earlier, self._marks = self._earlier, self._marks + 1
        is_new_anchor = self._marks & self._marks - 1 == 0
        self._earlier = [(self._age, mark), *([] if is_new_anchor else earlier[-1:])]
        for age, other in earlier:
            if other.shape == mark.shape:
                return Lap(self._age - age, mark.x - other.x, mark.y - other.y)
        return None
