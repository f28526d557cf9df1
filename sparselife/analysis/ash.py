"""What is left when nothing more happens: periodic objects that will never meet."""

from __future__ import annotations

from collections import Counter
from math import inf
from typing import NamedTuple

from sparselife.analysis import orbits
from sparselife.analysis.clusters import REACH
from sparselife.analysis.orbits import Orbit
from sparselife.analysis.tracks import Track
from sparselife.cells import Cells
from sparselife.world import PLANE, World

Piece = tuple[int, int, Orbit]  # at a position


class Ash(NamedTuple):
    pieces: list[Piece]
    age: int  # when the pieces were in their first phases
    world: World

    @staticmethod
    def of(track: Track, span: int) -> Ash | None:
        """Run on for a span: the ash, if the cells fall into groups that all repeat within it."""
        rule, world, _ = track.setting
        age, clusters, pieces = track.age, track.clusters(span), []
        if clusters is None:
            return None
        for x, y, shape in clusters:
            orbit = orbits.find(shape, rule, span)
            if orbit is None or span % orbit.period:
                return None
            pieces.append((x, y, orbit))
        ash = Ash(pieces, age, world)
        # An orbit is worked out on the plane; an edge may have made it go otherwise.
        return ash if world == PLANE or ash.at(track.age) == track.cells() else None

    def at(self, age: int) -> Cells:
        """The cells at any age, if these objects were all that there ever was."""
        cells = (
            (x + dx, y + dy) for x, y, orbit in self.pieces for dx, dy in orbit.at(age - self.age)
        )
        return self.world.wrapped(Cells.of(cells))

    def apgcodes(self) -> list[str]:
        return [code for _, _, orbit in self.pieces for code in orbit.apgcodes]

    def objects(self) -> dict[str, int]:
        return by_frequency(Counter(self.apgcodes()))

    def is_final(self) -> bool:
        """Whether it is certain that no ship will reach another object, a wall or a twist."""
        world = self.world
        for ship in (piece for piece in self.pieces if piece[2].moves):
            if not can_travel(ship[2].dx, ship[2].dy, world):
                return False
            for other in self.pieces:
                if _may_meet(ship, other, world):
                    return False
        return True


def by_frequency(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def can_travel(dx: int, dy: int, world: World) -> bool:
    """Whether the world looks the same after any number of such moves."""
    if world.has_walls:
        return not (dx and world.width) and not (dy and world.height)
    return world.is_plain or not (dx or dy)


def _may_meet(ship: Piece, other: Piece, world: World) -> bool:
    """Whether their boxes, gliding on for ever, are at some time close along both axes."""
    (x, y, ours), (other_x, other_y, theirs) = ship, other
    vx = ours.dx * theirs.period - theirs.dx * ours.period
    vy = ours.dy * theirs.period - theirs.dy * ours.period
    if not (vx or vy):  # they were seen to keep apart for a whole period
        return False
    a, b, start, end = ours.box, theirs.box, 0.0, inf
    for side, speed, ahead, behind, lag in (
        (world.width, vx, other_x + b[0] - x - a[2], other_x + b[2] - x - a[0], ours.dx),
        (world.height, vy, other_y + b[1] - y - a[3], other_y + b[3] - y - a[1], ours.dy),
    ):
        if side:  # a ship comes round again, so distance along this axis proves nothing
            continue
        # A box moves in jerks, so it trails its glide by up to one period's travel.
        slack = REACH + abs(lag) + abs(theirs.dx) + abs(theirs.dy)
        ahead, behind = ahead - slack, behind + slack
        if speed < 0:
            speed, ahead, behind = -speed, -behind, -ahead
        if behind < 0 or (ahead > 0 and not speed):
            return False
        if speed:
            start, end = max(start, ahead / speed), min(end, behind / speed)
    return start <= end
