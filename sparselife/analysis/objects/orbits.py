"""Cells that come back to their own shape when left alone on the plane."""

from __future__ import annotations

from functools import cached_property, lru_cache
from itertools import pairwise

from sparselife.analysis.objects import splitting
from sparselife.analysis.objects.clusters import Shape, flood, shape_of, states_of
from sparselife.engines.tallies import States, next_states
from sparselife.formats.apgcode import code_of
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE, World

_MOST_CELLS = 2_000_000  # over all phases


class Orbit:
    def __init__(self, phases: list[States], dx: int, dy: int, rule: Rule) -> None:
        self.phases, self.period, self.dx, self.dy, self.rule = phases, len(phases), dx, dy, rule
        self.moves = bool(dx or dy)
        self.box = Box.around(frozenset().union(*phases))
        self.reach = max(map(abs, self.box))  # from its position

    def at(self, generation: int, x: int = 0, y: int = 0) -> States:
        """Its cells at any time, before its first phase too, if that has this position."""
        laps, phase = divmod(generation, self.period)
        return _shifted(self.phases[phase], x + laps * self.dx, y + laps * self.dy)

    def holds_in(self, world: World, x: int, y: int) -> bool:
        """Whether, from this position, its next period goes in the world as on the plane."""
        margin = self.rule.range + abs(self.dx) + abs(self.dy)
        if world.covers(self.box.shifted(x, y).grown(margin)):
            return True
        phases = []
        for time in range(self.period + 1):
            states = self.at(time, x, y)
            phases.append({at: n for cell, n in states.items() if (at := world.wrap(cell))})
            if len(phases[-1]) < len(states):
                return False
        return all(next_states(a, self.rule, world) == b for a, b in pairwise(phases))

    @cached_property
    def apgcode(self) -> str:
        return code_of(self.phases, self.moves, self.rule)

    def parts(self) -> list[States]:
        """The first phase, as the objects that would do the same without each other."""
        return splitting.parts([*self.phases, self.at(self.period)], self.rule)

    @cached_property
    def apgcodes(self) -> list[str]:
        return [orbit.apgcode for _, _, orbit in self.objects]

    @cached_property
    def objects(self) -> list[Piece]:
        """Its parts, with their positions counted from its own."""
        pieces = self._separate_pieces()
        if not pieces:
            shared = of_cells(self.phases[0], self.rule, self.period)
            pieces = [(*min(self.phases[0]), shared) if shared else (0, 0, self)]
        return [(x + dx, y + dy, part) for x, y, piece in pieces for dx, dy, part in piece._split]

    @cached_property
    def _split(self) -> list[Piece]:
        parts = self.parts()
        if len(parts) == 1:
            return [(0, 0, self)]
        found = ((min(part), of_cells(part, self.rule, self.period)) for part in parts)
        return [(*corner, orbit) for corner, orbit in found if orbit]

    def _separate_pieces(self) -> list[Piece]:
        """A short cut for most clusters: pieces that never touch, and do on their own as here."""
        area, pieces = set().union(*self.phases), []
        while area and not self.moves:
            patch = flood(min(area), area, PLANE, reach=1)
            first, *later = ({c: n for c, n in each.items() if c in patch} for each in self.phases)
            piece = of_cells(first, self.rule, self.period, len(patch)) if first else None
            if piece is None:
                return []
            if any(piece.at(t, *min(first)) != seen for t, seen in enumerate([*later, first], 1)):
                return []
            pieces.append((*min(first), piece))
        return pieces


Piece = tuple[int, int, Orbit]  # at a position


def _shifted(states: States, dx: int, dy: int) -> States:
    return {(x + dx, y + dy): state for (x, y), state in states.items()}


def of_cells(states: States, rule: Rule, longest: int, most: int | None = None) -> Orbit | None:
    """Counted from the first cell, so that all copies share one orbit and what is known of it."""
    x, y = min(states)
    return find(shape_of(_shifted(states, -x, -y), rule), rule, longest, most)


def find(shape: Shape, rule: Rule, longest: int, most: int | None = None) -> Orbit | None:
    """The shape's orbit, if it has one with a period up to `longest`, and `most` cells a phase."""
    return (_remembered if len(shape) < 4096 else _followed)(shape, rule, longest, most)


def _followed(shape: Shape, rule: Rule, longest: int, most: int | None) -> Orbit | None:
    first = states = states_of(shape, rule)
    phases: list[States] = []
    total = 0
    while (
        0 < len(states) <= (most or _MOST_CELLS) and len(phases) < longest and total < _MOST_CELLS
    ):
        phases.append(states)
        total += len(states)
        states = next_states(states, rule, PLANE)
        if len(states) == len(first):
            (x, y), (x0, y0) = min(states), min(first)
            if _shifted(first, x - x0, y - y0) == states:
                return Orbit(phases, x - x0, y - y0, rule)
    return None


_remembered = lru_cache(1 << 12)(_followed)  # some 20 MB when full
