"""The dense engine's kernel for rules of a wide range. A cell is a byte.

A tally differs from those to its left and above it only by the cells at the neighbourhood's
corners. So those are added up down each column, and the columns are added up along each row, as in
Crow's summed-area table.

Lanes cannot be compared, so each test here is the top bit of a difference.
"""

from ctypes import POINTER, Structure, c_int64, c_uint8
from typing import Any

from sparselife.engines.parameters import TALLY_BITS, Tallies
from sparselife.jit.language import filled, lanes, load, merged, resized, shuffled, store, vector

LANES = 32
LAST_LANE = (LANES - 1,) * LANES

States: Any = vector(c_uint8, LANES)
Bytes: Any = POINTER(c_uint8)
Words: Any = POINTER(c_int64)


class Grid(Structure):
    _fields_ = (
        ("now", Bytes),  # at cell (0, 0), with ghosts around the rectangle, and zeros around those
        ("next", Bytes),
        ("columns", Bytes),  # room for a row of tallies
        ("width", c_int64),
        ("height", c_int64),
        ("stride", c_int64),
        ("wraps_x", c_int64),
        ("wraps_y", c_int64),
        ("range", c_int64),
        ("lead", c_int64),  # twice that, in whole vectors: a row starts here, where the tally is 0
        ("states", c_int64),
        ("corners", Words),  # pairs, an even number of them: an offset in `now`, and a weight
        ("corner_count", c_int64),
        ("spans", Words),  # fours: the least and the most tally for a birth, and for a survival
        ("span_count", c_int64),
    )


def advance(grid: Grid, generations: int) -> None:
    for _ in range(generations):
        for x in range(0, grid.lead + grid.width, LANES):
            store(grid.columns, x * (TALLY_BITS >> 3), filled(0, Tallies))
        _fill_ghosts(grid)
        for y in range(-2 * grid.range, grid.height):
            _add_corners(grid, y * grid.stride - grid.lead)
            if y >= 0:
                _step_row(grid, y * grid.stride)
        grid.now, grid.next = grid.next, grid.now


def _add_corners(grid: Grid, start: int) -> None:
    """Add a row's corners to the columns: two at a time, which halves the passes over them."""
    now, columns, corners, length = grid.now, grid.columns, grid.corners, grid.lead + grid.width
    sign = TALLY_BITS - 1
    for i in range(0, 2 * grid.corner_count, 4):
        first, second = start + corners[i], start + corners[i + 2]
        first_weight, second_weight = corners[i + 1], corners[i + 3]
        for x in range(0, length, LANES):
            ones = resized(load(now, first + x, States), TALLY_BITS) ^ 1
            others = resized(load(now, second + x, States), TALLY_BITS) ^ 1
            change = (-(ones - 1 >> sign) & first_weight) + (-(others - 1 >> sign) & second_weight)
            column = x * (TALLY_BITS >> 3)
            store(columns, column, load(columns, column, Tallies) + change)


def _step_row(grid: Grid, row: int) -> None:
    now, following, columns, lead = grid.now, grid.next, grid.columns, grid.lead
    spans, span_words, last = grid.spans, 4 * grid.span_count, grid.states - 1
    zeros, so_far, sign = filled(0, Tallies), filled(0, Tallies), TALLY_BITS - 1
    for x in range(-lead, grid.width, LANES):
        sums = load(columns, (x + lead) * (TALLY_BITS >> 3), Tallies)
        states = resized(load(now, row + x, States), TALLY_BITS)
        if not merged(sums | so_far | states):  # as in most places, once a soup has thinned out
            store(following, row + x, filled(0, States))
            continue
        sums += lanes(zeros, sums, 31, LANES)  # Hillis and Steele's prefix sum
        sums += lanes(zeros, sums, 30, LANES)
        sums += lanes(zeros, sums, 28, LANES)
        sums += lanes(zeros, sums, 24, LANES)
        sums += lanes(zeros, sums, 16, LANES)
        tallies = so_far + sums
        so_far += shuffled(sums, sums, LAST_LANE)
        if x < 0:
            continue
        no_birth, no_survival = ~zeros, ~zeros
        for i in range(0, span_words, 4):
            no_birth &= tallies - spans[i] | spans[i + 1] - tallies
            no_survival &= tallies - spans[i + 2] | spans[i + 3] - tallies
        lives = states - 1 & ~no_birth | (states ^ 1) - 1 & ~no_survival
        is_dying = (states - last & -states & ~lives) >> sign
        store(following, row + x, resized(lives >> sign | states + 1 & -is_dying, 8))
    store(following, row + grid.width, filled(0, States))


def _fill_ghosts(grid: Grid) -> None:
    """Copy the far side beyond each joined edge. Each side is at least as long as the range."""
    now, width, reach, end = grid.now, grid.width, grid.range, grid.height * grid.stride
    if grid.wraps_x:
        for row in range(0, end, grid.stride):
            for x in range(row, row + reach):
                now[x + width], now[x - reach] = now[x], now[x + width - reach]
    if grid.wraps_y:
        for row in range(0, reach * grid.stride, grid.stride):
            for x in range(row - reach, row + width + reach, LANES):
                store(now, x + end, load(now, x, States))
                store(
                    now, x - reach * grid.stride, load(now, x + end - reach * grid.stride, States)
                )
