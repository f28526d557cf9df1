"""Cells as a circuit takes them: a plane for state 1, then the bits of the state less one."""

import operator
from collections.abc import Sequence
from functools import reduce

from sparselife.model.cells import EMPTY, Cells
from sparselife.model.cells.states import in_state_one, layered
from sparselife.model.rules.rule import Rule


def planes_of(cells: Cells, rule: Rule) -> list[Cells]:
    planes = [in_state_one(cells), *cells.planes]
    return planes + [EMPTY] * (rule.plane_count - len(planes))


def cells_of(planes: Sequence[Cells]) -> Cells:
    return layered(reduce(operator.or_, planes), planes[1:])
