"""The cells of what the editor's tools draw."""

from collections.abc import Callable, Iterator
from itertools import chain, pairwise, starmap

from sparselife.errors import LifeError
from sparselife.model import geometry
from sparselife.model.board import Board
from sparselife.model.geometry import Box, Cell

Figure = Callable[[Cell, Cell], Iterator[Cell]]  # between two corners

_MOST_CELLS = 100_000  # of a line, or of a flood
_REACH = 400  # cells from where a flood starts


def line(start: Cell, end: Cell) -> Iterator[Cell]:
    if max(abs(start[0] - end[0]), abs(start[1] - end[1])) > _MOST_CELLS:
        raise LifeError(f"a line is at most {_MOST_CELLS:,} cells long")
    return geometry.line(start, end)


def rectangle(start: Cell, end: Cell) -> Iterator[Cell]:
    corners = [start, (end[0], start[1]), end, (start[0], end[1]), start]
    return chain(*starmap(line, pairwise(corners)))


def flooded(board: Board, start: Cell) -> set[Cell]:
    """Return the cells in one state that are joined to a cell by their sides, not their corners."""
    world, bounds = board.world, board.cells.bounds
    near = world.spanning(Box(*start, *start).grown(_REACH))
    states = board.cells.cropped(near).states()
    found, edge, state = {start}, [start], states.get(start)
    while edge:
        x, y = edge.pop()
        if not (world.box or (bounds and world.spanning(bounds).holds((x, y)))):
            raise LifeError("that area is not enclosed")
        if len(found) > _MOST_CELLS or max(abs(x - start[0]), abs(y - start[1])) >= _REACH:
            raise LifeError("that area is too large to flood; select a part, and B fills that")
        for cell in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if cell not in found and near.holds(cell) and states.get(cell) == state:
                found.add(cell)
                edge.append(cell)
    return found
