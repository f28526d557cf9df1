"""Sets of cells beside the tiles' own, and their clusters. A layer has 32 rows a tile."""

from sparselife.engines.tiles.grid import HERE, RIM, SIDE, Counts, Indexes, Plane, Rows, cells_of
from sparselife.jit.language import bit_count, load, store


def overlay(plane: Plane, layer: Indexes) -> int:
    """Add the live cells to a layer; return how many it now has."""
    total = 0
    for index in range(plane.count):
        rows = cells_of(plane, index) | load(layer, 32 * index, Rows)
        store(layer, 32 * index, rows)
        total += bit_count(rows)
    return total


def has(layer: Indexes, bit: int) -> int:
    return layer[bit >> 5] >> (bit & 31) & 1


def flood(plane: Plane, area: Indexes, start: int, reach: int, found: Counts) -> int:
    """Take all that is chained to one bit out of a layer, and return the words written.

    A cell that is found is three words: its bit in a layer, and its x and y from the first.
    """
    area[start >> 5] ^= 1 << (start & 31)
    found[0], found[1], found[2] = start, 0, 0
    done, end = 0, 3
    while done < end:
        bit, x, y = found[done], found[done + 1], found[done + 2]
        links, done = plane.tiles[bit >> 10].links, done + 3
        for dy in range(-reach, reach + 1):
            line = (bit >> 5 & 31) + dy
            south = (line >= RIM + SIDE) - (line < RIM)
            for dx in range(-reach, reach + 1):
                column = (bit & 31) + dx
                east = (column >= RIM + SIDE) - (column < RIM)
                row = 32 * links[HERE + east + 3 * south] + line - SIDE * south
                if area[row] >> column - SIDE * east & 1:
                    area[row] ^= 1 << column - SIDE * east
                    found[end], found[end + 1] = 32 * row + column - SIDE * east, x + dx
                    found[end + 2] = y + dy
                    end += 3
    return end
