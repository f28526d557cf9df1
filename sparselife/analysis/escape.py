"""Whether objects that glide on for ever can come within reach of each other."""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from sparselife.analysis.orbit import Object
from sparselife.model.geometry import Box, Motion
from sparselife.model.world import World


def stay_apart(objects: list[Object], world: World, reach: int) -> bool:
    """Return whether it is certain that no ship will reach another object, a wall or a twist.

    Objects of one velocity must have been seen to keep apart for a whole period.
    """
    if not any(each.motion.moves for each in objects):  # their boxes may take long to find
        return True
    fleets: defaultdict[Motion, list[Box]] = defaultdict(list)
    still = Motion(1)
    for x, y, _, orbit in objects:
        assert orbit
        fleets[orbit.motion if orbit.motion.moves else still].append(orbit.box.shifted(x, y))
    across, down = world.free_axes
    if any((dx and not across) or (dy and not down) for _, dx, dy in fleets):
        return False
    pairs = combinations([_Fleet.of(boxes, motion) for motion, boxes in fleets.items()], 2)
    return not any(_any_meet(ours, theirs, world, reach) for ours, theirs in pairs)


class _Fleet(NamedTuple):
    """Objects that all move alike, or all stand still."""

    boxes: list[Box]  # each around all the phases of one
    box: Box
    motion: Motion

    @staticmethod
    def of(boxes: list[Box], motion: Motion) -> _Fleet:
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return _Fleet(boxes, Box(min(lefts), min(tops), max(rights), max(bottoms)), motion)

    def halves(self) -> list[_Fleet]:
        axis, middle = self.box.height > self.box.width, len(self.boxes) // 2
        boxes = sorted(self.boxes, key=lambda box: box[axis])
        return [_Fleet.of(half, self.motion) for half in (boxes[:middle], boxes[middle:])]


def _any_meet(ours: _Fleet, theirs: _Fleet, world: World, reach: int) -> bool:
    """Return whether two fleets meet. Only the halves whose boxes do are looked into."""
    if not _boxes_meet(ours, theirs, world, reach):
        return False
    if len(ours.boxes) < len(theirs.boxes):
        ours, theirs = theirs, ours
    halves = ours.halves() if ours.boxes[1:] else None
    return not halves or any(_any_meet(half, theirs, world, reach) for half in halves)


def _boxes_meet(ours: _Fleet, theirs: _Fleet, world: World, reach: int) -> bool:
    """Return whether they are at some time close along both axes."""
    (_, a, (period, dx, dy)), (_, b, other), times = ours, theirs, []
    vx, vy = dx * other.period - other.dx * period, dy * other.period - other.dy * period
    if not (vx or vy):
        return False
    for side, speed, ahead, behind, stride in (
        (world.width, vx, b.left - a.right, b.right - a.left, abs(dx) + abs(other.dx)),
        (world.height, vy, b.top - a.bottom, b.bottom - a.top, abs(dy) + abs(other.dy)),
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
