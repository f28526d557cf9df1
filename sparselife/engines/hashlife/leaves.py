"""HashLife's lowest level, in plain Python: four blocks decide the one in their middle."""

from collections.abc import Iterator
from functools import cache, lru_cache

from sparselife.engines.circuits.circuit import along_rows, corner_rows, patch_side, step_patches
from sparselife.model.cells import Cells, block, tree
from sparselife.model.cells.tree import CORNERS, Quarters
from sparselife.model.rules import Rule

HALF = block.SIDE // 2  # also the generations for which four blocks decide their middle

_FOUR_BLOCKS = (1 << 4 * block.BITS) - 1
_MIDDLE_CORNER = HALF * 2 * block.SIDE + HALF
_MIDDLE = sum(block.ROW << 2 * block.SIDE * row for row in range(block.SIDE)) << _MIDDLE_CORNER
_FIELD = 64  # bits for one generation's population, when several share an integer


def generations_of_four(rule: Rule, blocks: Quarters, depth: int) -> Iterator[int]:
    """Yield each generation of four blocks, as 64 rows of 64 bits.

    It goes on until a rim of this depth has come out wrong: 16 at most.
    """
    nw, ne, sw, se = map(tree.bits, blocks)
    rows = bytearray(4 * block.BYTES)
    halves = memoryview(rows).cast("I")
    for side, column in enumerate((nw | sw << block.BITS, ne | se << block.BITS)):
        halves[side::2] = memoryview(column.to_bytes(2 * block.BYTES, "little")).cast("I")
    bits, side, move = int.from_bytes(rows, "little"), patch_side(rule), along_rows(2 * block.SIDE)
    for _ in range(0, depth, side):
        bits = step_patches(rule, bits, move, _corners(side)) & _FOUR_BLOCKS
        yield bits


@cache
def _corners(side: int) -> int:
    return sum(row << 2 * block.SIDE * y for y, row in enumerate(corner_rows(side, 2 * block.SIDE)))


def middle_block(bits: int) -> int:
    """Return the middle 32×32 of 64 rows of 64 bits."""
    rows = (bits >> _MIDDLE_CORNER).to_bytes(4 * block.BYTES, "little")
    return int.from_bytes(memoryview(rows).cast("I")[: 2 * block.SIDE : 2].tobytes(), "little")


def record(cells: Cells, rule: Rule, generations: int) -> tuple[Cells, list[int]]:
    """Return the cells after these generations on the plane, and the population after each."""
    blocks, populations = {(x, y): bits for x, y, bits in cells.blocks()}, list[int]()
    rounds = range(0, generations, HALF)
    for done in rounds:
        count, get, following, totals = min(HALF, generations - done), blocks.get, {}, 0
        for x, y in {(x - dx, y - dy) for x, y in blocks for dx, dy in CORNERS}:
            four = get((x, y), 0), get((x + 1, y), 0), get((x, y + 1), 0), get((x + 1, y + 1), 0)
            middle, counts = _counted_middle(rule, four, count)
            totals += counts
            if middle:
                following[x, y] = middle
        blocks = following
        populations += (totals >> _FIELD * i & (1 << _FIELD) - 1 for i in range(count))
    moved = HALF * len(rounds)
    return Cells.from_blocks(blocks, cells.left + moved, cells.top + moved), populations


@lru_cache(1 << 15)
def _counted_middle(rule: Rule, four: Quarters, count: int) -> tuple[int, int]:
    populations = 0
    for i, bits in enumerate(generations_of_four(rule, four, count)):
        populations |= (bits & _MIDDLE).bit_count() << _FIELD * i
    return middle_block(bits), populations
