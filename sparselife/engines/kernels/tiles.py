"""Steps only the 32×32 tiles of the plane where something is happening.

A tile keeps its last two generations. If it and its border are as they were two generations ago,
its next state is the older of the two, which is already in place: so it sleeps, and still lifes
and blinkers cost nothing. A tile that changes wakes the neighbours whose border it changed.
"""

from ctypes import POINTER, Structure, c_int64, c_uint16, c_uint32, c_uint64
from typing import Any

from sparselife.engines.circuits.gates import add
from sparselife.engines.compiler.language import (
    bit_count,
    filled,
    load,
    lowest_bit,
    merged,
    per_plane,
    shuffled,
    store,
    vector,
    vector_of,
)
from sparselife.engines.kernels.given import PLANES, in_any_plane, next_state

# The eight neighbours and the tile itself, in reading order; so 8 − d is opposite to d.
NW, N, NE, W, HERE, E, SW, S, SE = range(9)
NOWHERE = 0  # tile 0 stays empty, and stands for every tile that has not been made
FIRST, LAST, ALL = 1, 1 << 31, (1 << 32) - 1  # cells of a row
SCRAMBLE = 0x2545F4914F6CDD1D

# A tile stores every fourth row together: 0, 4, 8, …, then 1, 5, 9, …. The rows above those in one
# vector register are then, three times out of four, simply another register.
STORED_ORDER = tuple(row for first in range(4) for row in range(first, 32, 4))
TRUE_ORDER = tuple(map(STORED_ORDER.index, range(32)))
ABOVE = tuple(TRUE_ORDER[row - 1] if row > 0 else 32 for row in STORED_ORDER)
BELOW = tuple(TRUE_ORDER[row + 1] if row < 31 else 32 for row in STORED_ORDER)

Rows: Any = vector(c_uint32, 32)
Line = tuple[Any, Any, Any, Any, Any]  # see `views.Lines`
Indexes: Any = POINTER(c_uint32)
Counts: Any = POINTER(c_uint64)


class Tile(Structure):
    _fields_ = (
        ("rows", c_uint32 * 64),  # 32 for even generations, 32 for odd ones
        ("links", c_uint32 * 9),
        ("populations", c_uint16 * 2),
        ("is_at_wall", c_uint32),
        ("due", c_uint32),  # the generation that it was last woken for
        ("column", c_int64),
        ("row", c_int64),
    )


class Plane(Structure):
    _fields_ = (
        ("tiles", POINTER(Tile)),
        ("count", c_int64),
        ("capacity", c_int64),  # after these come as many again for each further plane of bits
        ("table", Indexes),  # finds a tile by its position; open addressing
        ("table_mask", c_int64),
        ("awake", Indexes),  # the tiles due in this generation
        ("awake_count", c_int64),
        ("waking", Indexes),  # and in the next
        ("changes", Indexes),  # for each awake tile, a bit for every direction to wake
        ("generation", c_int64),
        ("populations", c_int64 * 2),  # of the even and the odd generation, while recording
        ("left", c_int64),  # the cells within the walls; right and bottom are just beyond them
        ("top", c_int64),
        ("right", c_int64),
        ("bottom", c_int64),
    )


def put(plane: Plane, column: int, row: int, cells: Indexes) -> None:
    """Set one tile before the first generation. There must be room for nine more."""
    index = _find(plane, column, row)
    index = index if index else _make(plane, column, row)
    for bit in range(PLANES):
        rows = load(cells, 32 * bit, Rows)
        store(_tile(plane, bit, index).rows, 0, shuffled(rows, rows, STORED_ORDER))
    rows = cells_of(plane, index)
    _recount(plane, plane.tiles[index], 0, rows)
    plane.awake_count = _wake(plane, index, _reach(rows), plane.awake, plane.awake_count, 1)


def advance(plane: Plane, generations: int, visits: int, record: Counts, is_recording: bool) -> int:
    """Go on until the generations are made, the visits used up, or the tiles too few."""
    for made in range(generations):
        awake = plane.awake_count
        if visits <= 0 or plane.count + 8 * awake > plane.capacity:
            return made
        visits -= awake + 1
        # Two passes: the first has no branch that depends on the cells, so its tiles overlap.
        for i in range(awake):
            plane.changes[i] = _visit(plane, plane.awake[i], is_recording)
        plane.generation += 1
        # The first generation was compared with an empty past, which proves no tile settled.
        always = 1 << HERE if plane.generation == 1 else 0
        waking, due = 0, plane.generation + 1
        for i in range(awake):
            directions = plane.changes[i] | always
            waking = _wake(plane, plane.awake[i], directions, plane.waking, waking, due)
        plane.awake, plane.waking, plane.awake_count = plane.waking, plane.awake, waking
        if is_recording:
            record[made] = plane.populations[plane.generation & 1]
    return generations


def list_live(plane: Plane, positions: Counts, cells: Indexes) -> int:
    """Write out the column, row and planes of each tile that has cells; return their number."""
    count = 0
    for index in range(plane.count):
        if merged(cells_of(plane, index)):
            tile = plane.tiles[index]
            positions[2 * count], positions[2 * count + 1] = tile.column, tile.row
            for bit in range(PLANES):
                store(cells, 32 * (PLANES * count + bit), _rows_now(bit, plane, index))
            count += 1
    return count


def _tile(plane: Plane, bit: int, index: int) -> Tile:
    """Where one plane of a tile's bits is. All else is kept with the first."""
    return plane.tiles[index + bit * (plane.capacity + 1)]


def _visit(plane: Plane, index: int, is_recording: bool) -> int:
    """Step one tile, and return the directions in which that changed something."""
    tile, now = plane.tiles[index], (plane.generation & 1) * 32
    level = per_plane(_level, plane, index, now)
    above = per_plane(_above, plane, tile, now, level)
    after = next_state(above, level, per_plane(_below, plane, tile, now, level))
    if tile.is_at_wall:
        after = per_plane(_masked, after, _within_walls(plane, tile))
    changed = in_any_plane(per_plane(_replace, plane, index, 32 - now, after))
    if is_recording:
        _recount(plane, tile, ~plane.generation & 1, in_any_plane(after))
    return _reach(changed)


def _masked(bit: int, rows: Rows, mask: Rows) -> Rows:
    return rows & mask


def _replace(bit: int, plane: Plane, index: int, start: int, rows: Rows) -> Rows:
    """Returns the cells that differ from those that were there."""
    stored = _tile(plane, bit, index).rows
    before = load(stored, start, Rows)
    store(stored, start, rows)
    return rows ^ before


def _recount(plane: Plane, tile: Tile, parity: int, rows: Rows) -> None:
    population = bit_count(rows)
    plane.populations[parity] += population - tile.populations[parity]
    tile.populations[parity] = population


def cells_of(plane: Plane, index: int) -> Rows:
    """In any state but 0."""
    return in_any_plane(per_plane(_rows_now, plane, index))


def _rows_now(bit: int, plane: Plane, index: int) -> Rows:
    rows = load(_tile(plane, bit, index).rows, (plane.generation & 1) * 32, Rows)
    return shuffled(rows, rows, TRUE_ORDER)


def _line(west: Rows, rows: Rows, east: Rows) -> Line:
    left, right = rows << 1 | west >> 31, rows >> 1 | east << 31
    ones, twos = add(left, rows, right)
    return left, rows, right, ones, twos


def _level(bit: int, plane: Plane, index: int, now: int) -> Line:
    links = plane.tiles[index].links
    west, east = _tile(plane, bit, links[W]).rows, _tile(plane, bit, links[E]).rows
    rows = load(_tile(plane, bit, index).rows, now, Rows)
    return _line(load(west, now, Rows), rows, load(east, now, Rows))


def _edge_line(bit: int, plane: Plane, tile: Tile, direction: int, row: int) -> Line:
    """One row of the tile to the north or the south, in every lane."""
    west = _tile(plane, bit, tile.links[direction - 1]).rows[row]
    east = _tile(plane, bit, tile.links[direction + 1]).rows[row]
    a, b, c, d, e = _line(west, _tile(plane, bit, tile.links[direction]).rows[row], east)
    return filled(a, Rows), filled(b, Rows), filled(c, Rows), filled(d, Rows), filled(e, Rows)


def _above(bit: int, plane: Plane, tile: Tile, now: int, line: Line) -> Line:
    (a, b, c, d, e), (v, w, x, y, z) = line, _edge_line(bit, plane, tile, N, now + 31)
    return (
        shuffled(a, v, ABOVE),
        shuffled(b, w, ABOVE),
        shuffled(c, x, ABOVE),
        shuffled(d, y, ABOVE),
        shuffled(e, z, ABOVE),
    )


def _below(bit: int, plane: Plane, tile: Tile, now: int, line: Line) -> Line:
    (a, b, c, d, e), (v, w, x, y, z) = line, _edge_line(bit, plane, tile, S, now)
    return (
        shuffled(a, v, BELOW),
        shuffled(b, w, BELOW),
        shuffled(c, x, BELOW),
        shuffled(d, y, BELOW),
        shuffled(e, z, BELOW),
    )


def _reach(rows: Rows) -> int:
    """A bit for each of the nine tiles that has one of these cells in it or on its border."""
    return _row_reach(rows[0]) | _row_reach(merged(rows)) << W | _row_reach(rows[31]) << SW


def _row_reach(row: int) -> int:
    return row & FIRST | (row != 0) << 1 | (row & LAST) >> 29


def _wake(plane: Plane, index: int, directions: int, queue: Indexes, length: int, due: int) -> int:
    """Queue the tiles in these directions from one, each once; return the queue's new length."""
    tiles = plane.tiles
    tile = tiles[index]
    while directions:
        direction = lowest_bit(directions)
        directions &= directions - 1
        other = tile.links[direction]
        if other == NOWHERE:
            other = _make(plane, tile.column + _across(direction), tile.row + _down(direction))
        queue[length] = other
        length += tiles[other].due != due
        tiles[other].due = due
    return length


def _down(direction: int) -> int:
    return (direction >= SW) - (direction < W)


def _across(direction: int) -> int:
    return direction - HERE - 3 * _down(direction)


def _make(plane: Plane, column: int, row: int) -> int:
    index = plane.count
    plane.count += 1
    plane.table[_slot(plane, column, row)] = index
    tile = plane.tiles[index]
    tile.column, tile.row = column, row
    x, y = 32 * column, 32 * row
    tile.is_at_wall = (
        x < plane.left or x + 32 > plane.right or y < plane.top or y + 32 > plane.bottom
    )
    for direction in range(9):
        other = _find(plane, column + _across(direction), row + _down(direction))
        tile.links[direction] = other
        plane.tiles[other].links[8 - direction] = index
    return index


def _find(plane: Plane, column: int, row: int) -> int:
    return plane.table[_slot(plane, column, row)]


def _slot(plane: Plane, column: int, row: int) -> int:
    """Where in the table this position's tile is, or else would go."""
    slot = ((column * SCRAMBLE + row) * SCRAMBLE) >> 32 & plane.table_mask
    tile = plane.tiles[plane.table[slot]]
    while plane.table[slot] != NOWHERE and (tile.column != column or tile.row != row):
        slot = (slot + 1) & plane.table_mask
        tile = plane.tiles[plane.table[slot]]
    return slot


def _within_walls(plane: Plane, tile: Tile) -> Rows:
    x, y = 32 * tile.column, 32 * tile.row
    columns = _first_bits(plane.right - x) ^ _first_bits(plane.left - x)
    rows = _first_bits(plane.bottom - y) ^ _first_bits(plane.top - y)
    spread = filled(rows, Rows)
    return -(spread >> vector_of(spread, STORED_ORDER) & 1) & columns


def _first_bits(count: int) -> int:
    return 0 if count < 0 else ALL if count > 32 else (1 << count) - 1
