"""Lifting small ships off the tiles while they fly through empty space, where they cost nothing.

That is exact. Lifted ships never come near each other, and one is put back before anything else
could reach it, even at the speed of light. It serves rules of two states, on the plane.
"""

from sparselife.engines.parameters import PLANES, in_any_plane
from sparselife.engines.tiles.grid import (
    HERE,
    RIM,
    SIDE,
    TILES_PER_SHIP,
    Plane,
    Rows,
    Ship,
    Tile,
    cells_of,
    has_room,
    larger,
    now,
    slot_of,
    tile_at,
    wake,
)
from sparselife.engines.tiles.visit import MIXED, make_round, mixed_window, stepped, unmixed
from sparselife.jit.language import (
    bit_count,
    filled,
    for_each,
    lowest_bit,
    merged,
    store,
    vector_of,
)

MOST_SHIPS = 512
SMALL = 8  # a shape is at most this many cells a side: a byte for each row of one word
CLEAR = 8  # a gap wider than this outlasts a round: each side gains 3, and 2 apart is too near
FEW_CELLS = 10  # as two gliders have
LEG = 4  # rounds from one look at the lifted ships to the next
LEGS_PER_LIFT = 2


def advance_with_ships(plane: Plane, leg: int) -> int:
    """Make a leg's rounds, or fewer if the tiles run out, and return their number."""
    for made in range(LEG):
        if not make_round(plane, RIM, False):
            return made
    old = plane.ship_count  # a new one that goes straight back has changed nothing
    if leg & LEGS_PER_LIFT - 1 == 0:
        _lift_ships(plane)
    for i in range(plane.ship_count - 1, -1, -1):
        ship = plane.ships[i]
        if not _is_safe(plane, ship):
            _toggle(plane, ship)
            if i < old:
                _wake_at(plane, ship)
            plane.ship_count -= 1
            _copy(plane.ships[plane.ship_count], ship)
        elif i >= old:
            _wake_at(plane, ship)
    return LEG


def land(plane: Plane) -> None:
    """Put all the lifted ships back on the tiles."""
    while plane.ship_count:
        plane.ship_count -= 1
        _toggle(plane, plane.ships[plane.ship_count])
        _wake_at(plane, plane.ships[plane.ship_count])


def is_beyond(plane: Plane, ship: Ship, gap: int) -> bool:
    """Return whether the ship is more than `gap` from all the tiles, and will not come closer."""
    box = plane.made
    return _gap(ship, plane.round, box.left, box.top, box.right, box.bottom, 0, 0) > gap


def _is_safe(plane: Plane, ship: Ship) -> bool:
    """Return whether nothing can reach the ship during another leg."""
    margin = CLEAR + (LEG - 1) * RIM
    if is_beyond(plane, ship, margin):
        return True
    margin += 1 + (LEG - 1) * larger(larger(ship.dx, -ship.dx), larger(ship.dy, -ship.dy))
    left, top, right, bottom = _tiles_under(plane, ship, margin)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            if merged(cells_of(plane, plane.table[slot_of(plane, column, row)])):
                return False
    return True


def _lift_ships(plane: Plane) -> None:
    """Lift each ship that is alone in the window of an awake tile, or one of a few there."""
    for i in range(plane.awake_count):
        tile = plane.tiles[plane.awake[i]]
        window = mixed_window(0, plane, tile)
        if _is_narrow(merged(window)) and _lift(plane, tile, window):
            continue
        if merged(window) and bit_count(window) <= FEW_CELLS:
            first = _at_the_top(plane, window)
            if merged(first ^ window):
                _lift(plane, tile, first)
                _lift(plane, tile, first ^ window)


def _lift(plane: Plane, tile: Tile, cells: Rows) -> bool:
    """Return whether these cells of the tile's window are a ship; lift it if it keeps clear.

    Whatever is near it on the tiles is looked at later.
    """
    if plane.ship_count == MOST_SHIPS or not has_room(plane, 2 * TILES_PER_SHIP):
        return False
    ship = plane.ships[plane.ship_count]
    if not _is_ship(plane, cells, ship):
        return False
    ship.column, ship.row = tile.column, tile.row
    ship.x += SIDE * tile.column - RIM - ship.dx * plane.round
    ship.y += SIDE * tile.row - RIM - ship.dy * plane.round
    if _keeps_clear(plane, ship):
        _toggle(plane, ship)
        plane.ship_count += 1
    return True


def _at_the_top(plane: Plane, window: Rows) -> Rows:
    """Return the cells within a glider's reach of the first one."""
    rows, top = plane.scratch, 0
    store(rows, 0, unmixed(window))
    while rows[top] == 0:
        top += 1
    columns = 31 << lowest_bit(rows[top]) >> 2
    return _within(window, columns, 7 << top)


def _within(window: Rows, columns: int, rows: int) -> Rows:
    return window & columns & -(rows >> vector_of(window, MIXED) & 1)


def _is_narrow(columns: int) -> bool:
    return columns != 0 and columns >> lowest_bit(columns) < 1 << SMALL


def _is_ship(plane: Plane, window: Rows, ship: Ship) -> bool:
    """Return whether the window holds just a ship; if so, describe it and its place in `ship`."""
    if not _describe(plane, window, ship):
        return False
    shape, x, y = ship.shape, ship.x, ship.y
    # Only in the middle of the window is nothing of the next four generations lost.
    if x < RIM or y < RIM or x + ship.width > RIM + SIDE or y + ship.height > RIM + SIDE:
        return False
    planes = for_each(PLANES, _in_first_plane, window)
    between = window
    for _ in range(RIM):
        between |= in_any_plane(planes)
        planes = stepped(planes)
    if not _describe(plane, in_any_plane(planes), ship) or ship.shape != shape:
        return False
    ship.dx, ship.dy, ship.x, ship.y = ship.x - x, ship.y - y, x, y
    columns, rows = (1 << ship.width + 2) - 1 << x - 1, (1 << ship.height + 2) - 1 << y - 1
    ship.overhang = RIM - 1 if merged(between ^ _within(between, columns, rows)) else 1
    return ship.dx != 0 or ship.dy != 0


def _in_first_plane(bit: int, window: Rows) -> Rows:
    return filled(0, Rows) if bit else window


def _describe(plane: Plane, window: Rows, ship: Ship) -> bool:
    """Write the cells' shape and box into `ship`; return False if they are none, or not small."""
    rows, columns, top, shape = plane.scratch, merged(window), 0, 0
    if not _is_narrow(columns):
        return False
    store(rows, 0, unmixed(window))
    while rows[top] == 0:
        top += 1
    left = lowest_bit(columns)
    for line in range(top, top + SMALL if top + SMALL < 32 else 32):
        shape |= rows[line] >> left << 8 * (line - top)
        if rows[line]:
            ship.height = line - top + 1
    ship.shape, ship.x, ship.y, ship.width = shape, left, top, 1
    while columns >> left + ship.width:
        ship.width += 1
    return bit_count(shape) == bit_count(window)


def _keeps_clear(plane: Plane, ship: Ship) -> bool:
    """Return whether the ship is apart from each lifted one along some axis, and never closing."""
    for i in range(plane.ship_count):
        other = plane.ships[i]
        x, y = other.x + other.dx * plane.round, other.y + other.dy * plane.round
        right, bottom = x + other.width, y + other.height
        gap = _gap(ship, plane.round, x, y, right, bottom, other.dx, other.dy)
        if gap < ship.overhang + other.overhang + 2:
            return False
    return True


def _gap(
    ship: Ship, round: int, left: int, top: int, right: int, bottom: int, dx: int, dy: int
) -> int:
    """Return the widest gap that never shrinks, from the ship to a box that moves by (dx, dy).

    Right and bottom lie beyond the box.
    """
    x, y = ship.x + ship.dx * round, ship.y + ship.dy * round
    west = left - x - ship.width if ship.dx <= dx else 0
    east = x - right if ship.dx >= dx else 0
    north = top - y - ship.height if ship.dy <= dy else 0
    south = y - bottom if ship.dy >= dy else 0
    return larger(larger(west, east), larger(north, south))


def _copy(source: Ship, target: Ship) -> None:
    target.shape, target.width, target.height = source.shape, source.width, source.height
    target.x, target.y, target.dx, target.dy = source.x, source.y, source.dx, source.dy
    target.column, target.row, target.overhang = source.column, source.row, source.overhang


def _toggle(plane: Plane, ship: Ship) -> None:
    """Take the ship's cells off the tiles, or put them on."""
    x, y = ship.x + ship.dx * plane.round, ship.y + ship.dy * plane.round
    left, top, right, bottom = _tiles_under(plane, ship, 0)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            rows = plane.tiles[tile_at(plane, column, row)].rows
            for line in range(ship.height):
                at = y + line - SIDE * row
                if at >= 0 and at < SIDE:
                    bits = (ship.shape >> 8 * line & 255) << SMALL + x - SIDE * column >> SMALL
                    rows[now(plane) + RIM + at] ^= (bits & (1 << SIDE) - 1) << RIM


def _wake_at(plane: Plane, ship: Ship) -> None:
    """Wake the tiles whose windows the ship lies in."""
    left, top, right, bottom = _tiles_under(plane, ship, RIM)
    for row in range(top, bottom + 1):
        for column in range(left, right + 1):
            wake(plane, tile_at(plane, column, row), 1 << HERE)


def _tiles_under(plane: Plane, ship: Ship, margin: int) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom tiles under the ship's box with a margin."""
    x = ship.x + ship.dx * plane.round - SIDE * ship.column
    y = ship.y + ship.dy * plane.round - SIDE * ship.row
    return (
        ship.column + in_tiles(x - margin),
        ship.row + in_tiles(y - margin),
        ship.column + in_tiles(x + ship.width - 1 + margin),
        ship.row + in_tiles(y + ship.height - 1 + margin),
    )


def in_tiles(cells: int) -> int:
    """Return `cells // 24`, for up to 2^24 either way. Kernels have no division."""
    return ((cells + (SIDE << 20)) * 0xAAAAAAAB >> 36) - (1 << 20)
