"""Visits only the tiles where something is happening, up to four generations a round.

If a tile's window is as it was a round ago, the tile would come out as it is. So it sleeps, and
still lifes and blinkers cost nothing. A tile that changes wakes those whose windows it changed.
"""

from sparselife.engines.tiles.grid import NOWHERE, RIM, Plane, cells_of, has_room, wake
from sparselife.engines.tiles.visit import mixed, reach, visit


def make_round(plane: Plane, stride: int, is_recording: bool) -> bool:
    """Of so many generations. False if the tiles are too few for it."""
    if stride != plane.stride and not _wake_all(plane, stride):
        return False
    awake, due = plane.awake_count, plane.awake
    if not has_room(plane, 8 * awake):
        return False
    plane.awake, plane.visited, plane.awake_count = plane.visited, due, 0
    plane.upcoming += 1
    # Each tile's neighbours are woken one visit late. The branches there are hard to foresee, and
    # the processor recovers from them while its vector units are still busy.
    last, directions = NOWHERE, 0
    for i in range(awake):
        changes = visit(plane, due[i], stride, is_recording)
        wake(plane, last, directions)
        last, directions = due[i], changes
    wake(plane, last, directions)
    plane.round, plane.visits = plane.round + 1, plane.visits - awake - 1
    return True


def _wake_all(plane: Plane, stride: int) -> bool:
    """What sleeps through rounds of one length may change in a round of another."""
    for index in range(plane.count):
        if not has_room(plane, 8):
            return False
        _wake_around(plane, index)
        for generation in range(RIM):
            plane.tiles[index].populations[generation], plane.populations[generation] = 0, 0
    plane.stride = stride
    return True


def _wake_around(plane: Plane, index: int) -> None:
    """The tiles whose windows have any of this one's cells."""
    wake(plane, index, reach(mixed(cells_of(plane, index))))
