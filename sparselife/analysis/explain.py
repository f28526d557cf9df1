"""`why`: which rule decides a cell's next state, and what object the cell belongs to."""

from typing import NamedTuple

from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.clusters import flood, shape_of
from sparselife.analysis.objects.names import name_of
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.geometry import Box, Cell
from sparselife.support.text import counted

_SEARCH_RADIUS = 48  # cells around the one that is asked about
_MOST_CELLS, _LONGEST_PERIOD = 300, 48


class Verdict(NamedTuple):
    square: list[list[bool]]  # the cell and its neighbours, as three rows of three
    neighbours: int
    lives_next: bool
    cause: str

    @property
    def is_alive(self) -> bool:
        return self.square[1][1]

    def __str__(self) -> str:
        outcome = (("stays dead", "is born"), ("dies", "lives on"))[self.is_alive][self.lives_next]
        state = "alive" if self.is_alive else "dead"
        return (
            f"{state} with {counted(self.neighbours, 'neighbour')}, so it {outcome}: {self.cause}"
        )


class Explanation(NamedTuple):
    cell: Cell  # inside the world
    verdict: Verdict
    object_name: str | None


def explain(board: Board, cell: Cell) -> Explanation:
    inside = board.world.wrap(cell)
    if inside is None:
        raise LifeError(f"that cell is past the edge of the world, which is {board.world}")
    return Explanation(inside, _verdict(board, inside), _object_at(board, inside))


def _verdict(board: Board, cell: Cell) -> Verdict:
    x, y = cell
    places = [[board.world.wrap((x + dx, y + dy)) for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
    square = [[place is not None and place in board.cells for place in row] for row in places]
    is_alive, (birth, survival) = square[1][1], board.rule
    count = sum(map(sum, square)) - is_alive
    lives_next = count in (survival if is_alive else birth)
    if not is_alive:
        cause = "reproduction" if lives_next else _takes("a birth", birth)
    elif lives_next:
        cause = "survival"
    elif survival and count < min(survival):
        cause = "underpopulation"
    elif survival and count > max(survival):
        cause = "overpopulation"
    else:
        cause = _takes("survival", survival)
    return Verdict(square, count, lives_next, cause)


def _takes(outcome: str, counts: frozenset[int]) -> str:
    either = " or ".join(map(str, sorted(counts)))
    return f"{outcome} takes {either}" if counts else f"this rule never allows {outcome}"


def _object_at(board: Board, cell: Cell) -> str | None:
    """The name, or else the apgcode, of the periodic object that a cell is in or beside."""
    world = board.world
    nearby = Box(*cell, *cell).grown(_SEARCH_RADIUS)
    places = (
        world.wrap((x, y))
        for x in (nearby.left, cell[0], nearby.right)
        for y in (nearby.top, cell[1], nearby.bottom)
    )
    live = set(board.cells.cropped(nearby))
    for place in filter(None, places) if world.sides else ():  # what lies beyond a joined edge
        live.update(board.cells.cropped(Box(*place, *place).grown(_SEARCH_RADIUS)))
    start = next((other for other in (cell, *world.neighbours(cell)) if other in live), None)
    # In some phases an object falls into pieces that lie well apart.
    for reach in (2, 4, 8) if start else ():
        assert start
        cells = flood(start, set(live), world, reach).values()
        if len(cells) > _MOST_CELLS:
            break
        if orbit := orbits.find(shape_of(cells), board.rule, _LONGEST_PERIOD, 4 * _MOST_CELLS):
            part = next(part for part in orbit.parts() if (0, 0) in part)
            code = (orbits.of_cells(part, board.rule, orbit.period) or orbit).apgcode
            return name_of(code, board.rule) or code
    return None
