"""A kernel that drives the tile engine's: it watches the population, and finds the clusters."""

from sparselife.engines.compiler.language import bit_count, load, lowest_bit, store
from sparselife.engines.kernels.tiles import HERE, Counts, Indexes, Plane, Rows, advance, cells_of

LAG, REPEATS = 12, 32  # a multiple of the common periods, and for how long it must hold


def overlay(plane: Plane, layer: Indexes) -> int:
    """Add the live cells to a layer, which has 32 rows a tile; return how many it now has."""
    total = 0
    for index in range(plane.count):
        rows = cells_of(plane, index) | load(layer, 32 * index, Rows)
        store(layer, 32 * index, rows)
        total += bit_count(rows)
    return total


def until_periodic(plane: Plane, generations: int, record: Counts) -> int:
    """Record, from `record[1]` on, until the population has had a short period for a while."""
    repeats = 0
    for made in range(generations):
        if repeats == REPEATS or not advance(plane, 1, 1, record, True):
            return made
        record[made + 1] = record[0]
        repeats = repeats + 1 if made >= LAG and record[0] == record[made + 1 - LAG] else 0
    return generations


def trace(plane: Plane, generations: int, record: Counts, live: Indexes, area: Indexes) -> int:
    """Record and go on, with the first generation put in the layer `live` and each in `area`.

    The populations go from `record[1]` on.
    """
    overlay(plane, live)
    for made in range(generations):
        overlay(plane, area)
        if not advance(plane, 1, 1, record, True):
            return made
        record[made + 1] = record[0]
    return generations


def list_clusters(plane: Plane, live: Indexes, area: Indexes, stack: Counts, out: Counts) -> int:
    """Cut the layer `area` into clusters of cells up to two apart, and empty both layers.

    For each, write a position, a count, and that many cells of the layer `live` as x and y from
    the position. Return the number of words written.
    """
    end = 0
    for row in range(32 * plane.count):
        while area[row]:
            tile, x = plane.tiles[row >> 5], lowest_bit(area[row])
            area[row] &= area[row] - 1
            stack[0], stack[1], stack[2] = 32 * row + x, 0, 0
            after = _flood(plane, live, area, stack, out, end + 3)
            out[end], out[end + 1] = 32 * tile.column + x, 32 * tile.row + (row & 31)
            out[end + 2] = (after - end - 3) >> 1
            end = after
    for index in range(plane.count):
        store(live, 32 * index, load(area, 0, Rows))
    return end


def _flood(plane: Plane, live: Indexes, area: Indexes, stack: Counts, out: Counts, end: int) -> int:
    """A cell on the stack is three words: its bit in a layer, and its x and y in the cluster."""
    top = 3
    while top:
        top -= 3
        bit, x, y = stack[top], stack[top + 1], stack[top + 2]
        if live[bit >> 5] >> (bit & 31) & 1:
            out[end], out[end + 1] = x, y
            end += 2
        links = plane.tiles[bit >> 10].links
        for dy in range(-2, 3):
            for dx in range(-2, 3):
                across, down = (bit & 31) + dx, (bit >> 5 & 31) + dy
                row = 32 * links[HERE + (across >> 5) + 3 * (down >> 5)] + (down & 31)
                if area[row] >> (across & 31) & 1:
                    area[row] ^= 1 << (across & 31)
                    stack[top], stack[top + 1] = 32 * row + (across & 31), x + dx
                    stack[top + 2] = y + dy
                    top += 3
    return end
