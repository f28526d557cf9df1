"""What is left when nothing more happens: periodic objects that will never meet."""

from __future__ import annotations

from collections import Counter
from itertools import combinations
from math import inf, lcm
from typing import NamedTuple

from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.clusters import REACH
from sparselife.analysis.objects.orbits import Orbit
from sparselife.analysis.population_history import PopulationHistory
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.world import PLANE, Edges, World

Piece = tuple[int, int, Orbit]  # at a position


class Ash(NamedTuple):
    pieces: list[Piece]
    age: int  # when the pieces were in their first phases
    world: World

    @staticmethod
    def of(history: PopulationHistory, span: int) -> Ash | None:
        """Run on for a span: the ash, if the cells fall into groups that all repeat within it."""
        rule, world, _ = history.setting
        age, clusters, pieces = history.age, history.clusters(span), []
        if clusters is None:
            return None
        for x, y, shape in clusters:
            orbit = orbits.find(shape, rule, span)
            # Ships side by side have been seen to keep apart only if the span was whole periods.
            if orbit is None or (orbit.moves and span % orbit.period):
                return None
            pieces.append((x, y, orbit))
        ash = Ash(pieces, age, world)
        if world == PLANE:
            return ash
        # An orbit is worked out on the plane; an edge may have made it go otherwise.
        is_true = all(orbit.holds_in(world, x, y) for x, y, orbit in pieces)
        return ash if is_true and ash.at(history.age) == history.cells() else None

    def at(self, age: int) -> Cells:
        """The cells at any age, if these objects were all that there ever was."""
        cells = (
            (x + dx, y + dy) for x, y, orbit in self.pieces for dx, dy in orbit.at(age - self.age)
        )
        return self.world.wrapped(Cells.of(cells))

    @property
    def period(self) -> int:
        return lcm(*(orbit.period for _, _, orbit in self.pieces))

    def apgcodes(self) -> list[str]:
        return [code for _, _, orbit in self.pieces for code in orbit.apgcodes]

    def objects(self) -> dict[str, int]:
        return by_frequency(Counter(self.apgcodes()))

    def is_final(self) -> bool:
        """Whether it is certain that no ship will reach another object, a wall or a twist."""
        ships = [_Body.of(piece) for piece in self.pieces if piece[2].moves]
        if not ships:
            return True
        if not all(can_travel(ship.dx, ship.dy, self.world) for ship in ships):
            return False
        if any(_may_meet(a, b, self.world) for a, b in combinations(ships, 2)):
            return False
        still = [piece for piece in self.pieces if not piece[2].moves]
        if not still:
            return True
        # Most ships are clear of all that stands still, which one box around it shows.
        xs, ys, _ = zip(*still, strict=True)
        reach = max(orbit.reach for _, _, orbit in still)
        still_objects = _Body(Box(min(xs), min(ys), max(xs), max(ys)).grown(reach), 0, 0, 1)
        near = [ship for ship in ships if _may_meet(ship, still_objects, self.world)]
        return not any(_may_meet(a, _Body.of(b), self.world) for a in near for b in still)


class _Body(NamedTuple):
    box: Box  # of all its phases
    dx: int
    dy: int
    period: int

    @staticmethod
    def of(piece: Piece) -> _Body:
        x, y, orbit = piece
        return _Body(orbit.box.shifted(x, y), orbit.dx, orbit.dy, orbit.period)


def by_frequency(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def can_travel(dx: int, dy: int, world: World) -> bool:
    """Whether the world looks the same after any number of such moves."""
    if world.has_walls:
        return not (dx and world.width) and not (dy and world.height)
    return world.edges is Edges.TORUS or not (dx or dy)


def _may_meet(ours: _Body, theirs: _Body, world: World) -> bool:
    """Whether their boxes, gliding on for ever, are at some time close along both axes."""
    vx = ours.dx * theirs.period - theirs.dx * ours.period
    vy = ours.dy * theirs.period - theirs.dy * ours.period
    if not (vx or vy):  # they were seen to keep apart for a whole period
        return False
    a, b, start, end = ours.box, theirs.box, 0.0, inf
    for side, speed, ahead, behind, stride in (
        (world.width, vx, b.left - a.right, b.right - a.left, abs(ours.dx) + abs(theirs.dx)),
        (world.height, vy, b.top - a.bottom, b.bottom - a.top, abs(ours.dy) + abs(theirs.dy)),
    ):
        if side:  # a ship comes round again, so distance along this axis proves nothing
            continue
        # A box moves once a period, so it may be a whole stride behind its steady glide.
        ahead, behind = ahead - REACH - stride, behind + REACH + stride
        if speed < 0:
            speed, ahead, behind = -speed, -behind, -ahead
        if behind < 0 or (ahead > 0 and not speed):
            return False
        if speed:
            start, end = max(start, ahead / speed), min(end, behind / speed)
    return start <= end
