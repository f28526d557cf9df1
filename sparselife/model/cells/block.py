"""A block is 32×32 cells in one integer: cell (x, y) is bit 32·y + x."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from sparselife.model.geometry import Box, Cell

LEVEL = 5
SIDE = 1 << LEVEL
BITS = SIDE * SIDE
BYTES = BITS // 8
ROW = (1 << SIDE) - 1
FULL = (1 << BITS) - 1
FIRST_COLUMN = FULL // ROW

_LEFT_COLUMNS = [FIRST_COLUMN * ((1 << width) - 1) for width in range(SIDE + 1)]


def positions(bits: int) -> Iterator[int]:
    """Yield the indexes of an integer's set bits, from the highest down."""
    while bits:
        index = bits.bit_length() - 1
        bits ^= 1 << index
        yield index


def lowest(bits: int) -> int:
    """Return the index of an integer's lowest set bit."""
    return (bits & -bits).bit_length() - 1


def cells(block: int, left: int, top: int) -> list[Cell]:
    return [(left + index % SIDE, top + index // SIDE) for index in positions(block)]


def mask(box: Box) -> int:
    """Return a block with the cells of a box, which must lie within it."""
    columns = _LEFT_COLUMNS[box.right + 1] ^ _LEFT_COLUMNS[box.left]
    return columns >> SIDE * (SIDE - box.height) << SIDE * box.top


def bounds(block: int) -> Box:
    columns = block
    for rows in (16, 8, 4, 2, 1):
        columns |= columns >> SIDE * rows
    columns &= ROW
    top, bottom = lowest(block) // SIDE, (block.bit_length() - 1) // SIDE
    return Box(lowest(columns), top, columns.bit_length() - 1, bottom)


def window(nw: int, ne: int, sw: int, se: int, x: int, y: int) -> int:
    """Return the block whose corner is at (x, y) in a square of four."""
    west = (nw | sw << BITS) >> SIDE * y
    east = (ne | se << BITS) >> SIDE * y
    return (west >> x) & _LEFT_COLUMNS[SIDE - x] | (east & _LEFT_COLUMNS[x]) << SIDE - x


def halved(block: int) -> int:
    """Return the block at half size, at the top left: a cell lives if any of its four do."""
    block |= block >> 1
    return packed(block | block >> SIDE)


def packed(block: int) -> int:
    """Return the cells of the even columns and rows, side by side in the top-left quarter."""
    for distance, keep in _packing_steps():
        block = (block | block >> distance) & keep
    return block


def spaced(block: int) -> int:
    """Return the top-left quarter spread on the even columns and rows: `packed` reversed."""
    steps = _packing_steps()
    block &= steps[-1][1]
    for (_, keep), (distance, _) in reversed(list(pairwise(steps))):
        block = (block | block << distance) & keep
    return block


@cache
def _packing_steps() -> list[tuple[int, int]]:
    """Return the shifts and masks that keep every other column and row, and close the gaps."""

    def stripes(width: int, step: int) -> int:
        return sum(1 << i * step for i in range(SIDE) if i // width % 2 == 0)

    steps = [(0, stripes(1, 1) * stripes(1, SIDE))]
    for width in (1, 2, 4, 8):
        steps.append((width, stripes(2 * width, 1) * stripes(width, SIDE)))
        steps.append((width * SIDE, stripes(2 * width, 1) * stripes(2 * width, SIDE)))
    return steps


def transposed(block: int) -> int:
    digits = f"{block:0{BITS}b}"
    return int("".join(digits[x::SIDE] for x in range(SIDE)), 2)


def mirrored(block: int) -> int:
    """Return the block reversed from left to right."""
    digits = f"{block:0{BITS}b}"
    return int("".join(digits[i : i + SIDE][::-1] for i in range(0, BITS, SIDE)), 2)


def flipped(block: int) -> int:
    """Return the block reversed from top to bottom."""
    return int.from_bytes(memoryview(block.to_bytes(BYTES, "little")).cast("I")[::-1], "little")
