"""`why`: what decides a cell's next state, and what object the cell belongs to."""

from itertools import product
from typing import NamedTuple

from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.clusters import MAX_RANGE, flood, reach_of, shape_of
from sparselife.analysis.objects.names import name_of
from sparselife.analysis.verdict import Verdict, verdict
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.geometry import Box, Cell

_SEARCH_RADIUS = 48  # cells around the one that is asked about
_MOST_CELLS, _LONGEST_PERIOD = 300, 48


class Explanation(NamedTuple):
    cell: Cell  # inside the world
    verdict: Verdict
    object_name: str | None


def explain(board: Board, cell: Cell) -> Explanation:
    inside = board.world.wrap(cell)
    if inside is None:
        raise LifeError(f"that cell is past the edge of the world, which is {board.world}")
    name = _object_at(board.clocked(), inside) if board.rule.range <= MAX_RANGE else None
    return Explanation(inside, verdict(board, inside), name)


def _object_at(board: Board, cell: Cell) -> str | None:
    """The name, or else the apgcode, of the periodic object that a cell is in or beside."""
    world, rule, nearby = board.world, board.rule, Box(*cell, *cell).grown(_SEARCH_RADIUS)
    places = product((nearby.left, cell[0], nearby.right), (nearby.top, cell[1], nearby.bottom))
    live = board.cells.cropped(nearby).states()
    for place in filter(None, map(world.wrap, places)) if world.sides else ():  # beyond an edge
        live |= board.cells.cropped(Box(*place, *place).grown(_SEARCH_RADIUS)).states()
    start = next((other for other in (cell, *world.neighbours(cell)) if other in live), None)
    # In some phases an object falls into pieces that lie well apart.
    for more in (0, 2, 6) if start else ():
        assert start
        found = flood(start, set(live), world, reach_of(rule) + more)
        if len(found) > _MOST_CELLS:
            break
        shape = shape_of({offset: live[each] for each, offset in found.items()}, rule)
        if orbit := orbits.find(shape, rule, _LONGEST_PERIOD, 4 * _MOST_CELLS):
            part = next(part for part in orbit.parts() if (0, 0) in part)
            code = (orbits.of_cells(part, rule, orbit.period) or orbit).apgcode
            return name_of(code, rule) or code
    return None
