"""Noticing that a board has come round, so that the laps that are left can be skipped."""

from collections import deque

from sparselife.engines.base import Snapshot
from sparselife.model.geometry import Motion


class CycleFinder:
    """Brent's method: compare each snapshot with an anchor, which is replaced after ever longer
    waits. The latest snapshots are tried too, as most boards end in a very short cycle."""

    def __init__(self, latest: int = 1) -> None:
        self._latest: deque[tuple[int, Snapshot]] = deque(maxlen=latest)  # each after its age
        self._anchor: list[tuple[int, Snapshot]] = []
        self._age = self._snapshots = 0

    def see(self, made: int, snapshot: Snapshot | None) -> Motion | None:
        """Take in the snapshot that came `made` generations after the last."""
        self._age += made
        if snapshot is None or (made == 0 and self._anchor):
            return None
        earlier, self._snapshots = [*reversed(self._latest), *self._anchor], self._snapshots + 1
        self._latest.append((self._age, snapshot))
        if self._snapshots.bit_count() == 1:
            self._anchor = [(self._age, snapshot)]
        for age, other in earlier:
            if other.shape == snapshot.shape:
                return Motion(self._age - age, snapshot.x - other.x, snapshot.y - other.y)
        return None
