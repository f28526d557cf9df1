"""Noticing that a board has come round, so that the laps that are left can be skipped."""

from typing import NamedTuple

from sparselife.engines.base import Mark


class Lap(NamedTuple):
    generations: int
    dx: int
    dy: int


class LapFinder:
    """Brent's method: keep one earlier mark, and replace it after ever longer waits."""

    def __init__(self) -> None:
        self._anchor: Mark | None = None
        self._generations = self._marks = 0
        self._patience = 1

    def see(self, made: int, mark: Mark | None) -> Lap | None:
        """Take in the mark that came `made` generations after the last."""
        self._generations += made
        if mark is None or made == 0:
            return None
        anchor, lap = self._anchor, None
        if anchor and anchor.shape == mark.shape:
            lap = Lap(self._generations, mark.x - anchor.x, mark.y - anchor.y)
        self._marks += 1
        if lap or self._marks >= self._patience:
            self._patience *= 1 if lap else 2
            self._anchor, self._generations, self._marks = mark, 0, 0
        return lap
