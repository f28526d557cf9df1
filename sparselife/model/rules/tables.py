"""Tables of 512 bits, which say what becomes of each 3×3 square."""

from collections.abc import Callable, Iterable

from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import SQUARE
from sparselife.model.transform import HEXAGON_SYMMETRIES, SQUARE_SYMMETRIES, Transform

BIT = {(dx, dy): weight for dx, dy, weight in SQUARE}
MOORE = tuple(cell for cell in BIT if cell != (0, 0))
HEXAGONAL = tuple(cell for cell in MOORE if cell not in ((1, -1), (-1, 1)))
VON_NEUMANN = tuple(cell for cell in MOORE if 0 in cell)
ALL_SQUARES = (1 << 512) - 1


def table_of(lives: Callable[[int], object]) -> int:
    return sum(1 << square for square in range(512) if lives(square))


def square_of(cells: Iterable[Cell]) -> int:
    return sum(BIT[cell] for cell in cells)


def cells_of(square: int) -> list[Cell]:
    return [cell for cell, bit in BIT.items() if square & bit]


def neighbours_in(table: int) -> tuple[Cell, ...]:
    """The smallest of the usual neighbourhoods that holds every cell which makes a difference."""
    used = {cell for cell in MOORE if table != table_of(lambda i: table >> (i ^ BIT[cell]) & 1)}  # noqa: B023
    return next((each for each in (VON_NEUMANN, HEXAGONAL) if used and used <= set(each)), MOORE)


def symmetries_of(table: int) -> tuple[Transform, ...]:
    """A rule that ignores the north-east and the south-west may have the hexagon's."""

    def keeps(transform: Transform, cells: tuple[Cell, ...]) -> bool:
        images = [0]  # of each square, built up from the lowest bit
        for cell in reversed(BIT):
            image = square_of(transform.each([cell])) if cell in (*cells, (0, 0)) else 0
            images += [each + image for each in images]
        return table == table_of(lambda square: table >> images[square] & 1)

    square = tuple(each for each in SQUARE_SYMMETRIES if keeps(each, MOORE))
    return max(
        square, tuple(each for each in HEXAGON_SYMMETRIES if keeps(each, HEXAGONAL)), key=len
    )
