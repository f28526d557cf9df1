"""A kernel that drives the tile engine's: it watches the population, and finds the clusters."""

from sparselife.engines.tiles.grid import (
    RIM,
    SIDE,
    Counts,
    Indexes,
    Plane,
    Rows,
    flood,
    has,
    overlay,
)
from sparselife.engines.tiles.rounds import make_round
from sparselife.jit.language import load, lowest_bit, store

LAG, REPEATS = 12, 32  # a multiple of the common periods, and for how long it must hold


def until_periodic(plane: Plane, generations: int, record: Counts) -> int:
    """Record until the population has had a short period for a while."""
    made, repeats = 0, 0
    while made + RIM <= generations and repeats < REPEATS and make_round(plane, RIM, True):
        for i in range(RIM):
            record[made] = plane.populations[i]
            repeats = repeats + 1 if made >= LAG and record[made] == record[made - LAG] else 0
            made += 1
    return made


def trace(plane: Plane, generations: int, record: Counts, live: Indexes, area: Indexes) -> int:
    """Record and go on, with the first generation put in the layer `live` and each in `area`."""
    overlay(plane, live)
    for made in range(generations):
        overlay(plane, area)
        if not make_round(plane, 1, True):
            return made
        record[made] = plane.populations[0]
    return generations


def finish_trace(plane: Plane, area: Indexes) -> int:
    """Returns the size of the area."""
    return overlay(plane, area)


def list_clusters(plane: Plane, live: Indexes, area: Indexes, found: Counts, out: Counts) -> int:
    """Cut the layer `area` into clusters of cells up to two apart, and empty both layers.

    For each, write a position, a count, and that many cells of the layer `live` as x and y from
    the position. Return the number of words written.
    """
    end = 0
    for row in range(32 * plane.count):
        while area[row]:
            tile, x, start = plane.tiles[row >> 5], lowest_bit(area[row]), end
            out[end] = SIDE * tile.column + x - RIM
            out[end + 1] = SIDE * tile.row + (row & 31) - RIM
            end += 3
            for i in range(0, flood(plane, area, 32 * row + x, 2, found), 3):
                if has(live, found[i]):
                    out[end], out[end + 1] = found[i + 1], found[i + 2]
                    end += 2
            out[start + 2] = (end - start - 3) >> 1
    for index in range(plane.count):
        store(live, 32 * index, load(area, 0, Rows))
    return end
