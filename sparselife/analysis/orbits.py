"""Cells that come back to their own shape when left alone on the plane."""

from __future__ import annotations

from functools import cached_property, lru_cache

from sparselife.analysis import splitting
from sparselife.analysis.clusters import Shape, cells_of, shape_of
from sparselife.engines.tally import next_generation
from sparselife.formats.apgcode import code_of
from sparselife.geometry import Box, Cell
from sparselife.rule import Rule
from sparselife.world import PLANE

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

    @cached_property
    def apgcode(self) -> str:
        return code_of(self.phases, self.moves)

    @cached_property
    def _standard(self) -> Orbit:
        """The same orbit counted from its first cell, which its copies share with their results."""
        x0, y0 = min(self.phases[0])
        shape = shape_of((x - x0, y - y0) for x, y in self.phases[0])
        return find(shape, self.rule, self.period) or self

    @cached_property
    def objects(self) -> list[Orbit]:
        """The parts that would do the same without each other."""
        parts = splitting.parts([*self.phases, frozenset(self.at(self.period))], self.rule)
        if len(parts) == 1:
            return [self]
        return [orbit for part in parts if (orbit := find(shape_of(part), self.rule, self.period))]

    @cached_property
    def apgcodes(self) -> list[str]:
        return [part._standard.apgcode for part in self._standard.objects]


def find(shape: Shape, rule: Rule, longest: int) -> Orbit | None:
    """The shape's orbit, if it has one with a period up to `longest`."""
    return (_remembered if len(shape) < 4096 else _followed)(shape, rule, longest)


def _followed(shape: Shape, rule: Rule, longest: int) -> Orbit | None:
    first = cells = cells_of(shape)
    phases: list[frozenset[Cell]] = []
    total = 0
    while cells and len(phases) < longest and total < _MOST_CELLS:
        phases.append(cells)
        total += len(cells)
        cells = next_generation(cells, rule, PLANE)
        if len(cells) == len(first):
            (x, y), (x0, y0) = min(cells), min(first)
            if all((a + x - x0, b + y - y0) in cells for a, b in first):
                return Orbit(phases, x - x0, y - y0, rule)
    return None


_remembered = lru_cache(1 << 13)(_followed)
