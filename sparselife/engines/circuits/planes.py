"""Cells as a circuit takes them: a plane for state 1, then the bits of the state less one."""

import operator
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce

from sparselife.model.cells import EMPTY, Cells, block, layered
from sparselife.model.cells.states import in_state_one
from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import Rule


def planes_of(cells: Cells, rule: Rule) -> list[Cells]:
    planes = [in_state_one(cells), *cells.planes]
    return planes + [EMPTY] * (rule.plane_count - len(planes))


def cells_of(planes: Sequence[Cells]) -> Cells:
    return layered(reduce(operator.or_, planes), planes[1:])


def stacked_blocks(cells: Cells) -> Iterator[tuple[int, int, int]]:
    """As `Cells.blocks`, but with the bits of each plane after those of the one before."""
    stacks: Counter[Cell] = Counter()
    for index, plane in enumerate([in_state_one(cells), *cells.planes]):
        on_grid = Cells(plane.square(cells.left, cells.top, cells.level), cells.level)
        stacks.update({(x, y): bits << index * block.BITS for x, y, bits in on_grid.blocks()})
    return ((x, y, bits) for (x, y), bits in stacks.items())
