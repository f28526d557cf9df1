"""Cells that come back to their own shape when left alone on the plane."""

from __future__ import annotations

from collections.abc import Set
from functools import cached_property, lru_cache
from itertools import pairwise

from sparselife.analysis.objects import splitting
from sparselife.analysis.objects.clusters import Shape, cells_of, flood, shape_of
from sparselife.engines.tally import next_generation
from sparselife.formats.apgcode import code_of
from sparselife.model.geometry import Box, Cell
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE, World

_MOST_CELLS = 2_000_000  # over all phases


class Orbit:
    def __init__(self, phases: list[frozenset[Cell]], dx: int, dy: int, rule: Rule) -> None:
        self.phases, self.period, self.dx, self.dy, self.rule = phases, len(phases), dx, dy, rule
        self.moves = bool(dx or dy)
        self.box = Box.around(frozenset().union(*phases))
        self.reach = max(map(abs, self.box))  # from its position

    def at(self, generation: int) -> list[Cell]:
        """Its cells at any time, before its first phase too."""
        laps, phase = divmod(generation, self.period)
        return [(x + laps * self.dx, y + laps * self.dy) for x, y in self.phases[phase]]

    def holds_in(self, world: World, x: int, y: int) -> bool:
        """Whether, from this position, its next period goes in the world as on the plane."""
        if world.covers(self.box.shifted(x, y).grown(1 + abs(self.dx) + abs(self.dy))):
            return True
        phases = []
        for time in range(self.period + 1):
            cells = self.at(time)
            phases.append(set(filter(None, (world.wrap((x + dx, y + dy)) for dx, dy in cells))))
            if len(phases[-1]) < len(cells):
                return False
        return all(next_generation(a, self.rule, world) == b for a, b in pairwise(phases))

    @cached_property
    def apgcode(self) -> str:
        return code_of(self.phases, self.moves)

    def parts(self) -> list[frozenset[Cell]]:
        """The first phase, as the objects that would do the same without each other."""
        return splitting.parts([*self.phases, frozenset(self.at(self.period))], self.rule)

    @cached_property
    def apgcodes(self) -> list[str]:
        """Of its objects."""
        pieces = self._separate_pieces()
        if pieces:
            return [code for piece in pieces for code in piece._split_apgcodes]
        return (of_cells(self.phases[0], self.rule, self.period) or self)._split_apgcodes

    @cached_property
    def _split_apgcodes(self) -> list[str]:
        parts = self.parts()
        orbits = [of_cells(part, self.rule, self.period) for part in parts] if parts[1:] else [self]
        return [orbit.apgcode for orbit in orbits if orbit]

    def _separate_pieces(self) -> list[Orbit]:
        """A short cut for most clusters: pieces that never touch, and do on their own as here."""
        area, pieces = set().union(*self.phases), []
        while area and not self.moves:
            patch = frozenset(flood(min(area), area, PLANE, reach=1))
            first = self.phases[0] & patch
            piece = of_cells(first, self.rule, self.period, len(patch)) if first else None
            if piece is None:
                return []
            x0, y0 = min(first)
            for time in range(1, self.period + 1):
                alone = {(x + x0, y + y0) for x, y in piece.at(time)}
                if alone != self.phases[time % self.period] & patch:
                    return []
            pieces.append(piece)
        return pieces


def of_cells(cells: Set[Cell], rule: Rule, longest: int, most: int | None = None) -> Orbit | None:
    """Counted from the first cell, so that all copies share one orbit and what is known of it."""
    x0, y0 = min(cells)
    return find(shape_of((x - x0, y - y0) for x, y in cells), rule, longest, most)


def find(shape: Shape, rule: Rule, longest: int, most: int | None = None) -> Orbit | None:
    """The shape's orbit, if it has one with a period up to `longest`, and `most` cells a phase."""
    return (_remembered if len(shape) < 4096 else _followed)(shape, rule, longest, most)


def _followed(shape: Shape, rule: Rule, longest: int, most: int | None) -> Orbit | None:
    first = cells = cells_of(shape)
    phases: list[frozenset[Cell]] = []
    total = 0
    while 0 < len(cells) <= (most or _MOST_CELLS) and len(phases) < longest and total < _MOST_CELLS:
        phases.append(cells)
        total += len(cells)
        cells = next_generation(cells, rule, PLANE)
        if len(cells) == len(first):
            (x, y), (x0, y0) = min(cells), min(first)
            if all((a + x - x0, b + y - y0) in cells for a, b in first):
                return Orbit(phases, x - x0, y - y0, rule)
    return None


_remembered = lru_cache(1 << 14)(_followed)
