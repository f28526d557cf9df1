"""What is left when nothing more happens: periodic objects that will never meet."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import combinations
from math import lcm
from typing import NamedTuple

from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.fleets import Fleet, any_meet
from sparselife.analysis.objects.orbits import Piece
from sparselife.analysis.population_history import PopulationHistory
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell
from sparselife.model.world import PLANE, Edges, World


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
        # Beside an edge, a cluster may do what on the plane would explode; but then it is no orbit.
        most = max(history.populations[age:]) if world.sides else None
        for x, y, shape in clusters:
            orbit = orbits.find(shape, rule, span, most)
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
        states: dict[Cell, int] = {}
        for x, y, orbit in self.pieces:
            states.update(orbit.at(age - self.age, x, y))
        return self.world.wrapped(Cells.in_states(states))

    @property
    def period(self) -> int:
        return lcm(*(orbit.period for _, _, orbit in self.pieces))

    def apgcodes(self) -> list[str]:
        return [code for _, _, orbit in self.pieces for code in orbit.apgcodes]

    def objects(self) -> dict[str, int]:
        return by_frequency(Counter(self.apgcodes()))

    def is_final(self) -> bool:
        """Whether it is certain that no ship will reach another object, a wall or a twist."""
        fleets: defaultdict[tuple[int, int, int], list[Piece]] = defaultdict(list)
        for piece in self.pieces:
            orbit = piece[2]
            fleets[(orbit.dx, orbit.dy, orbit.period) if orbit.moves else (0, 0, 1)].append(piece)
        if not all(can_travel(dx, dy, self.world) for dx, dy, _ in fleets):
            return False
        if len(fleets) < 2:
            return True
        pairs = combinations([Fleet.of(pieces, *motion) for motion, pieces in fleets.items()], 2)
        return not any(any_meet(a, b, self.world) for a, b in pairs)


def by_frequency(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))


def can_travel(dx: int, dy: int, world: World) -> bool:
    """Whether the world looks the same after any number of such moves."""
    if world.has_walls:
        return not (dx and world.width) and not (dy and world.height)
    return world.edges is Edges.TORUS or not (dx or dy)
