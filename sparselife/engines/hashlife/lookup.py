"""Steps a HashLife square under a rule table, by looking each cell up in the rule's tree."""

from ctypes import POINTER, Structure, c_int64, c_uint8, c_uint32
from typing import Any

from sparselife.engines.parameters import PATCH_SIDE
from sparselife.jit.language import load, store, vector

STRIDE = 16  # bytes in a row of `cells`, which is the most patches that a square has across
GENERATION = STRIDE * STRIDE

Rows: Any = vector(c_uint32, 32)


class Lookup(Structure):
    _fields_ = (
        ("entries", POINTER(c_uint32)),  # of all nodes in a row; one that leads on is an index here
        ("root", c_int64),
        ("depth", c_int64),
        ("offsets", c_int64 * 9),  # in `cells`, of those that the tree branches on
        ("rows", c_uint32 * 32),  # room to work in
        ("cells", c_uint8 * (2 * GENERATION)),
    )


def looked_up(lookup: Lookup, rows: Rows, generations: int) -> Rows:
    """Only the middle comes out right: half as wide as the square."""
    side, now = 16 if PATCH_SIDE == 2 else 8, 0
    store(lookup.rows, 0, rows)
    for y in range(side):
        for x in range(side):
            lookup.cells[STRIDE * y + x] = _state(lookup, PATCH_SIDE * x, PATCH_SIDE * y)
    for remaining in range(generations - 1, -1, -1):
        rim = (side >> 2) - remaining
        for y in range(rim, side - rim):
            for cell in range(STRIDE * y + rim, STRIDE * y + side - rim):
                lookup.cells[GENERATION - now + cell] = _next_state(lookup, now + cell)
        now = GENERATION - now
    store(lookup.rows, 0, rows ^ rows)
    for y in range(side >> 2, side - (side >> 2)):
        for x in range(side >> 2, side - (side >> 2)):
            _put(lookup, PATCH_SIDE * x, PATCH_SIDE * y, lookup.cells[now + STRIDE * y + x])
    return load(lookup.rows, 0, Rows)


def _next_state(lookup: Lookup, cell: int) -> int:
    node = lookup.root
    for level in range(lookup.depth):
        node = lookup.entries[node + lookup.cells[cell + lookup.offsets[level]]]
    return node


def _state(lookup: Lookup, x: int, y: int) -> int:
    """Of the patch with this corner. Its bits are those of `circuits/planes.py`."""
    bits = 0
    for row in range(PATCH_SIDE):
        bits |= (lookup.rows[y + row] >> x & (1 << PATCH_SIDE) - 1) << PATCH_SIDE * row
    return (bits >> 1) + (bits != 0)


def _put(lookup: Lookup, x: int, y: int, state: int) -> None:
    bits = (state - 1) << 1 if state > 1 else state
    for row in range(PATCH_SIDE):
        lookup.rows[y + row] |= (bits >> PATCH_SIDE * row & (1 << PATCH_SIDE) - 1) << x
