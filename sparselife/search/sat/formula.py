"""Unknown cells, and what is demanded of them, as clauses."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import product
from operator import itemgetter

from sparselife.model.geometry import Box, Cell
from sparselife.model.rules.rule import SQUARE
from sparselife.model.world import World
from sparselife.search.sat.rule_clauses import Case, forbidden_cases

Literal = int  # the number of an unknown, or its negative for "not that"
Clause = Sequence[Literal]  # of which at least one holds
Grid = dict[Cell, Literal]  # one generation; a cell that is not in it is dead

TRUE, FALSE = 1, -1

_PLACE_OF_FALSE = 20  # after the ten cells of a step, and their ten negatives


class Formula:
    def __init__(self, table: int, world: World) -> None:
        self._table, self._world = table, world
        self._demands: list[Clause] = [[TRUE]]
        self._steps: list[tuple[Literal, ...]] = []  # each in the order of a `Case`
        self.last_unknown = TRUE
        self.answer: Grid = {}  # the cells that are asked for

    def unknown(self) -> Literal:
        self.last_unknown += 1
        return self.last_unknown

    def unknown_grid(self, box: Box) -> Grid:
        return {cell: self.unknown() for cell in cells_in(box, self._world)}

    def demand(self, *any_of: Literal) -> None:
        self._demands.append(any_of or [FALSE])

    def demand_step(self, before: Grid, after: Grid, cells: Iterable[Cell]) -> None:
        """That at these cells, the one generation follows from the other."""
        for x, y in cells:
            around = (self._world.wrap((x + dx, y + dy)) for dx, dy, _ in SQUARE)
            square = (before.get(cell, FALSE) if cell else FALSE for cell in around)
            self._steps.append((*square, after.get((x, y), FALSE)))

    def clauses(self) -> Iterator[Clause]:
        """There can be millions, so they are made as they are read."""
        yield from self._demands
        for step in self._steps:
            known = tuple(each == TRUE if abs(each) == TRUE else None for each in step)
            literals = (*step, *(-each for each in step), FALSE)
            for pick in _pickers(self._table, known):
                yield pick(literals)


@cache
def _pickers(table: int, known: Case) -> list[Callable[[tuple[Literal, ...]], Clause]]:
    """The clauses that are left when some cells are known. Each picks its literals from the ten
    cells, their ten negatives and FALSE."""
    open_cases = (
        case
        for case in forbidden_cases(table)
        if all(None in (a, b) or a == b for a, b in zip(case, known, strict=True))
    )
    unknown = [i for i, state in enumerate(known) if state is None]
    places = [
        tuple(i + len(case) if case[i] else i for i in unknown if case[i] is not None)
        for case in open_cases
    ]
    # Of fewer than two places `itemgetter` makes no tuple, so FALSE fills up.
    filled = (each + (_PLACE_OF_FALSE,) * (2 - len(each)) for each in dict.fromkeys(places))
    return [itemgetter(*each) for each in filled]


def clamped(box: Box, world: World) -> Box:
    """The same cells of the world, with none twice and none beyond a wall."""
    whole = world.spanning(box)
    if world.has_walls:
        return box.overlap(whole) or box
    across, down = (
        whole if too_long else box
        for too_long in (box.width >= whole.width, box.height >= whole.height)
    )
    return Box(across.left, down.top, across.right, down.bottom)


def cells_in(box: Box, world: World) -> list[Cell]:
    left, top, right, bottom = clamped(box, world)
    places = product(range(top, bottom + 1), range(left, right + 1))
    return [cell for y, x in places if (cell := world.wrap((x, y)))]
