"""Whether objects that glide on for ever can come within reach of each other."""

from __future__ import annotations

from typing import NamedTuple

from sparselife.analysis.objects.clusters import reach_of
from sparselife.analysis.objects.orbits import Piece
from sparselife.model.geometry import Box
from sparselife.model.world import World


class Fleet(NamedTuple):
    """Objects that all move alike, or all stand still."""

    pieces: list[Piece]
    box: Box  # around all their phases
    dx: int
    dy: int
    period: int

    @staticmethod
    def of(pieces: list[Piece], dx: int, dy: int, period: int) -> Fleet:
        if len(pieces) == 1:
            x, y, orbit = pieces[0]
            return Fleet(pieces, orbit.box.shifted(x, y), dx, dy, period)
        xs, ys, orbits = zip(*pieces, strict=True)
        box = Box(min(xs), min(ys), max(xs), max(ys)).grown(max(each.reach for each in orbits))
        return Fleet(pieces, box, dx, dy, period)

    def halves(self) -> list[Fleet]:
        axis = self.box.height > self.box.width
        pieces, middle = (
            sorted(self.pieces, key=lambda p: p[1] if axis else p[0]),
            len(self.pieces) // 2,
        )
        return [Fleet.of(part, *self[2:]) for part in (pieces[:middle], pieces[middle:])]


def any_meet(ours: Fleet, theirs: Fleet, world: World) -> bool:
    """Most fleets are clear of each other as wholes; only the halves that are not are looked at."""
    if not _boxes_meet(ours, theirs, world):
        return False
    if len(ours.pieces) < len(theirs.pieces):
        ours, theirs = theirs, ours
    return len(ours.pieces) == 1 or any(any_meet(half, theirs, world) for half in ours.halves())


def _boxes_meet(ours: Fleet, theirs: Fleet, world: World) -> bool:
    """Whether they are at some time close along both axes."""
    vx = ours.dx * theirs.period - theirs.dx * ours.period
    vy = ours.dy * theirs.period - theirs.dy * ours.period
    if not (vx or vy):  # they were seen to keep apart for a whole period
        return False
    a, b, reach, times = ours.box, theirs.box, reach_of(ours.pieces[0][2].rule), []
    for side, speed, ahead, behind, stride in (
        (world.width, vx, b.left - a.right, b.right - a.left, abs(ours.dx) + abs(theirs.dx)),
        (world.height, vy, b.top - a.bottom, b.bottom - a.top, abs(ours.dy) + abs(theirs.dy)),
    ):
        if side:  # a ship comes round again, so distance along this axis proves nothing
            continue
        # A box moves once a period, so it may be a whole stride behind its steady glide.
        ahead, behind = ahead - reach - stride, behind + reach + stride
        if speed < 0:
            speed, ahead, behind = -speed, -behind, -ahead
        if behind < 0 or (ahead > 0 and not speed):
            return False
        if speed:
            times.append((ahead, behind, speed))
    if len(times) < 2:
        return True
    # Each is close from ahead/speed until behind/speed. Floats would blur distant objects.
    (from_x, until_x, speed_x), (from_y, until_y, speed_y) = times
    return from_x * speed_y <= until_y * speed_x and from_y * speed_x <= until_x * speed_y
