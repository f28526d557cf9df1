"""Steps every cell of a rectangle under a rule of a wide range. A cell is a byte.

A tally differs from those to its left and above it only by the cells at the neighbourhood's
corners. So those are added up down each column, and the columns are added up along each row.
"""

from ctypes import POINTER, Structure, c_int64, c_uint8
from typing import Any

from sparselife.engines.compiler.language import (
    filled,
    lanes,
    load,
    resized,
    shuffled,
    store,
    vector,
)
from sparselife.engines.kernels.given import TALLY_BITS, Tallies

LANES = 16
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
        ("corners", Words),  # pairs: an offset in `now`, and a weight
        ("corner_count", c_int64),
        ("edges", Words),  # pairs: a tally, and 1 if births change there or 2 if survivals do
        ("edge_count", c_int64),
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
    now, columns, length = grid.now, grid.columns, grid.lead + grid.width
    for corner in range(grid.corner_count):
        cell, weight = start + grid.corners[2 * corner], grid.corners[2 * corner + 1]
        for x in range(0, length, LANES):
            states = resized(load(now, cell + x, States), TALLY_BITS)
            is_alive = (states ^ 1) - 1 >> TALLY_BITS - 1
            column = x * (TALLY_BITS >> 3)
            store(columns, column, load(columns, column, Tallies) + is_alive * weight)


def _step_row(grid: Grid, row: int) -> None:
    now, following, columns, lead, last = (
        grid.now,
        grid.next,
        grid.columns,
        grid.lead,
        grid.states - 1,
    )
    tallies, zeros, sign = filled(0, Tallies), filled(0, Tallies), TALLY_BITS - 1
    for x in range(-lead, grid.width, LANES):
        sums = load(columns, (x + lead) * (TALLY_BITS >> 3), Tallies)
        sums += lanes(zeros, sums, 15, LANES)
        sums += lanes(zeros, sums, 14, LANES)
        sums += lanes(zeros, sums, 12, LANES)
        sums += lanes(zeros, sums, 8, LANES)
        tallies = shuffled(tallies, tallies, LAST_LANE) + sums
        if x < 0:
            continue
        # There are no comparisons of lanes: a difference's top bit says which is the larger.
        fates = zeros
        for edge in range(grid.edge_count):
            fates ^= -(grid.edges[2 * edge] - 1 - tallies >> sign) & grid.edges[2 * edge + 1]
        states = resized(load(now, row + x, States), TALLY_BITS)
        is_dead, is_alive = states - 1 >> sign, (states ^ 1) - 1 >> sign
        lives = fates & is_dead | fates >> 1 & is_alive
        is_dying = states - last >> sign & ~(is_dead | lives)
        store(following, row + x, resized(lives | states + 1 & -is_dying, 8))
    store(following, row + grid.width, filled(0, States))


def _fill_ghosts(grid: Grid) -> None:
    """Each side is at least as long as the range."""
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
