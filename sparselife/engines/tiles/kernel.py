"""The tile engine's kernel: cells go in as blocks, are advanced, and come out as blocks."""

from sparselife.engines.parameters import PLANES
from sparselife.engines.tiles.grid import (
    COLUMNS,
    HERE,
    RIM,
    SIDE,
    Counts,
    Indexes,
    Plane,
    bits_of,
    cells_of,
    now,
    tile_at,
)
from sparselife.engines.tiles.ships import LEG, advance_with_ships, land
from sparselife.engines.tiles.visit import (
    fetch_ahead,
    make_round,
    queue_in_order,
    start_round,
    visit,
)
from sparselife.jit.language import lowest_bit, merged


def put(plane: Plane, column: int, row: int, x: int, y: int, cells: Indexes) -> None:
    """Add a block of 32×32 cells, whose corner is at 0, 8 or 16 each way in this tile."""
    plane.stride = 0
    for quarter in range(4):
        east, south = quarter & 1, quarter >> 1
        index = 0
        for line in range(0 if south else y, y + 32 - SIDE if south else SIDE):
            for bit in range(PLANES):
                bits = cells[32 * bit + line + SIDE * south - y] << x + RIM >> SIDE * east & COLUMNS
                if bits:
                    index = index or tile_at(plane, column + east, row + south)
                    bits_of(plane, bit, index).rows[now(plane) + RIM + line] |= bits


def advance(plane: Plane, generations: int, lifts_ships: bool) -> int:
    """Return the generations made: all of them, unless the visits or the tiles run out."""
    made, leg = 0, 0
    while lifts_ships and made + LEG * RIM <= generations and plane.visits > 0:
        rounds = advance_with_ships(plane, leg)
        made, leg = made + RIM * rounds, leg + 1
        if rounds < LEG:
            break
    land(plane)
    while made < generations and plane.visits > 0:
        stride = RIM if generations - made > RIM else generations - made
        if not make_round(plane, stride, False):
            break
        made += stride
    return made


def start_shared_round(plane: Plane) -> bool:
    """Start a round of the same stride as the last, in which several threads `visit_part`."""
    return start_round(plane)


def visit_part(plane: Plane, first: int, end: int) -> None:
    """Visit some of a round's tiles. Where two threads write to one place, they write the same."""
    for place in range(first, end):
        fetch_ahead(plane, place, end)
        tile = plane.tiles[plane.visited[place]]
        directions = visit(plane, plane.visited[place], RIM, False)
        tile.wanted, directions = directions & ~tile.linked, directions & tile.linked
        while directions:
            plane.tiles[tile.links[lowest_bit(directions)]].due = plane.upcoming + 1
            directions &= directions - 1


def finish_shared_round(plane: Plane) -> None:
    queue_in_order(plane)
    plane.round += 1


def record(plane: Plane, generations: int, populations: Counts) -> int:
    """Advance as `advance` does, and write down the population after each generation."""
    made = 0
    while made < generations and plane.visits > 0:
        stride = RIM if generations - made > RIM else generations - made
        if not make_round(plane, stride, True):
            break
        for generation in range(stride):
            populations[made + generation] = plane.populations[generation]
        made += stride
    return made


def list_live(plane: Plane, positions: Counts, cells: Indexes) -> int:
    """Write out the column, row and planes of each block that has cells; return their number.

    There must be room for four blocks a tile, and one more.
    """
    count = 0
    for index in range(plane.count):
        if merged(cells_of(plane, index)):
            x, y = SIDE * plane.tiles[index].column, SIDE * plane.tiles[index].row
            for row in range(y >> 5, (y + SIDE + 31) >> 5):
                for column in range(x >> 5, (x + SIDE + 31) >> 5):
                    positions[2 * count], positions[2 * count + 1] = column, row
                    count += _gather(plane, index, 32 * column - x, 32 * row - y, cells, count)
    return count


def _gather(plane: Plane, index: int, x: int, y: int, cells: Indexes, place: int) -> bool:
    """Write the block whose corner is here from a tile's, and return whether it has cells.

    A block lies on four tiles, and only the first of them that has any cells writes it.
    """
    links, first = plane.tiles[index].links, HERE - (x < 0) - 3 * (y < 0)
    for quarter in range(4):
        other = links[first + (quarter & 1) + 3 * (quarter >> 1)]
        if other == index:
            break
        if merged(cells_of(plane, other)):
            return False
    x, y, seen = x + SIDE * (x < 0), y + SIDE * (y < 0), 0
    for bit in range(PLANES):
        for line in range(32):
            south = y + line >= SIDE
            west, at = first + 3 * south, now(plane) + RIM + y + line - SIDE * south
            both = bits_of(plane, bit, links[west]).rows[at]
            both |= bits_of(plane, bit, links[west + 1]).rows[at] << SIDE
            cells[32 * (PLANES * place + bit) + line] = both >> x + RIM
            seen |= cells[32 * (PLANES * place + bit) + line]
    return seen != 0
