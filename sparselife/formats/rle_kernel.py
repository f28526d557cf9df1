"""A kernel that reads the plain runs of a large RLE into blocks: the quick twin of `rle_body`."""

from ctypes import POINTER, Structure, c_int64, c_uint8, c_uint32
from typing import Any

from sparselife.jit.language import SCRAMBLE

ZERO, NINE, LIVE, ROW_END = b"09o\n"
LONGEST_COUNT, LONGEST_RUN = 1 << 30, 1 << 12  # beyond them it gives up

Bytes: Any = POINTER(c_uint8)


class Blocks(Structure):
    _fields_ = (
        ("rows", POINTER(c_uint32)),  # 32 for each block
        ("places", POINTER(c_int64)),  # the column and the row of each
        ("count", c_int64),
        ("room", c_int64),
        ("table", POINTER(c_uint32)),  # finds a block of this strip, plus one, by its column
        ("mask", c_int64),  # of that; it has over twice the room
        ("strip", c_int64),  # the first block in the present row of blocks
    )


def read(runs: Bytes, length: int, blocks: Blocks) -> bool:
    """Return False if a count is zero or very large, or the blocks are too many."""
    x, y, count = 0, 0, 0
    column, bits = 0, 0  # the live cells so far in this row of one block
    for index in range(length):
        # No processor can foresee where the digits are, so a digit is taken for a run of no cells.
        symbol = runs[index]
        is_digit, is_live = (symbol <= NINE) & (symbol >= ZERO), symbol == LIVE
        run = count + (count == 0) & is_digit - 1
        count = 10 * count + symbol - ZERO & -is_digit
        end = x + run
        if (count < is_digit) | (count > LONGEST_COUNT):
            return False
        if symbol == ROW_END:
            if not _add(blocks, column, y, bits):
                return False
            blocks.strip = blocks.count if y + run >> 5 != y >> 5 else blocks.strip
            end, y, column, bits = 0, y + run, 0, 0
        elif end >> 5 == column:
            bits |= (1 << (end & 31)) - (1 << (x & 31)) & -is_live
        elif run & -is_live > LONGEST_RUN:
            return False
        else:
            while column < end >> 5:
                if not _add(blocks, column, y, bits | -is_live << (x & 31)):
                    return False
                column, x, bits = column + 1 if is_live else end >> 5, 0, 0
            bits = (1 << (end & 31)) - 1 & -is_live
        x = end
    return _add(blocks, column, y, bits)


def _add(blocks: Blocks, column: int, y: int, bits: int) -> bool:
    if not bits:
        return True
    slot = column * SCRAMBLE >> 32 & blocks.mask
    while blocks.table[slot] > blocks.strip and blocks.places[2 * blocks.table[slot] - 2] != column:
        slot = slot + 1 & blocks.mask
    if blocks.table[slot] <= blocks.strip:
        if blocks.count == blocks.room:
            return False
        blocks.places[2 * blocks.count], blocks.places[2 * blocks.count + 1] = column, y >> 5
        blocks.count += 1
        blocks.table[slot] = blocks.count
    blocks.rows[32 * (blocks.table[slot] - 1) + (y & 31)] = bits
    return True
