"""Runs soups until all that is left repeats every four generations, and counts their pieces.

It serves the usual soup, in a rule of two states, and stops at any other. The method is that of
Adam Goucher's apgsearch: step only the tiles that change, take escaping ships off them, and know
the commonest pieces by their bits. A piece is two words, each a square of 8×8 cells with (x, y) at
bit 8y + x: its cells now, and its cells in any phase.
"""

from ctypes import POINTER, Structure, c_int64

from sparselife.engines.tiles.grid import (
    RIM,
    SCRAMBLE,
    SIDE,
    Counts,
    Indexes,
    Plane,
    Rows,
    cells_of,
    flood,
    has,
    slot_of,
)
from sparselife.engines.tiles.kernel import list_live, put
from sparselife.engines.tiles.ships import (
    CLEAR,
    LEG,
    SMALL,
    advance_with_ships,
    in_tiles,
    is_beyond,
    land,
)
from sparselife.engines.tiles.visit import mixed_window, own, stepped, unmixed
from sparselife.jit.language import bit_count, filled, load, lowest_bit, merged, store

GAVE_UP = -1
# Well within the census's own limits, so that whatever settles here would without it too.
MOST_LEGS, MOST_CELLS = 40_000 // (LEG * RIM), 2_500
MOST_VISITS, MOST_PIECES = 200_000, 4096
LONG_LAP = 120  # rounds: a multiple of the commonest other periods
SLOTS = 1 << 12


class Known(Structure):
    """A piece that Python has found to be whole objects."""

    _fields_ = (
        ("cells", c_int64),
        ("area", c_int64),
        ("count", c_int64),  # in this batch
        ("first", c_int64),  # the soup that it was first counted in
    )


class Search(Structure):
    _fields_ = (
        ("live", Indexes),  # two layers
        ("area", Indexes),
        ("found", Counts),  # room for `flood`
        ("pieces", Counts),  # pairs of shapes: the cells now, and in any phase; 0 for a ship's
        ("piece_count", c_int64),  # of the last soup
        ("known", POINTER(Known)),  # open addressing; never full
        ("soups", Indexes),  # each is some blocks of 32×32 cells, side by side
        ("blocks_per_soup", c_int64),
        ("ages", Counts),  # for each soup, one by which it had settled
    )


def run(plane: Plane, search: Search, first: int, end: int) -> int:
    """Count the pieces of these soups. Stop at one that is not all known pieces, and return it."""
    for soup in range(first, end):
        _start(plane, search, soup)
        count, pieces = _settle(plane, search), search.pieces
        search.piece_count, search.ages[soup] = count, RIM * plane.round
        if count == GAVE_UP:
            return soup
        for i in range(count):
            search.found[i] = slot_for(search, pieces[2 * i], pieces[2 * i + 1])
            if search.known[search.found[i]].cells == 0:
                return soup
        for i in range(count):
            known = search.known[search.found[i]]
            known.first, known.count = known.first if known.count else soup, known.count + 1
    return end


def slot_for(search: Search, cells: int, area: int) -> int:
    """Return where a piece is among the known ones, or else would go."""
    slot = (cells * SCRAMBLE + area) * SCRAMBLE >> 40 & SLOTS - 1
    known = search.known[slot]
    while known.cells and (known.cells != cells or known.area != area):
        slot = slot + 1 & SLOTS - 1
        known = search.known[slot]
    return slot


def _start(plane: Plane, search: Search, soup: int) -> None:
    for index in range(plane.count - 1, 0, -1):  # from the last, so the table's chains stay whole
        tile = plane.tiles[index]
        plane.table[slot_of(plane, tile.column, tile.row)] = 0
        store(tile.rows, 0, filled(0, Rows))
        store(tile.rows, 32, filled(0, Rows))
        tile.due, tile.linked = 0, 0
    plane.count, plane.awake_count, plane.round, plane.ship_count = 1, 0, 0, 0
    plane.upcoming, plane.visits = 0, MOST_VISITS
    for block in range(search.blocks_per_soup):
        store(
            search.live, 0, load(search.soups, 32 * (soup * search.blocks_per_soup + block), Rows)
        )
        column = in_tiles(32 * block)
        put(plane, column, 0, 32 * block - SIDE * column, 0, search.live)


def list_cells(plane: Plane, positions: Counts, cells: Indexes) -> int:
    return list_live(plane, positions, cells)


def land_ships(plane: Plane) -> None:
    land(plane)


def _settle(plane: Plane, search: Search) -> int:
    """Returns the number of pieces."""
    next_count, population, repeats = LONG_LAP, 0, 0
    for leg in range(1, MOST_LEGS):
        if advance_with_ships(plane, leg) < LEG or plane.visits < 0:
            break
        if plane.awake_count == 0 and _have_ships_left(plane):
            return _list_pieces(plane, search)
        if plane.round == next_count:
            before, population = population, _population(plane)
            repeats = repeats + 1 if population == before and plane.awake_count else 0
            next_count += LONG_LAP
            if repeats == 2 or population > MOST_CELLS:
                break
    return GAVE_UP


def _have_ships_left(plane: Plane) -> bool:
    for i in range(plane.ship_count):  # noqa: SIM110 (kernels have no `all`)
        if not is_beyond(plane, plane.ships[i], CLEAR):
            return False
    return True


def _population(plane: Plane) -> int:
    total = 0
    for index in range(plane.count):
        total += bit_count(cells_of(plane, index))
    return total


def _list_pieces(plane: Plane, search: Search) -> int:
    """List the groups of cells that touch in some phase, and return their number."""
    live, area, count = search.live, search.area, plane.ship_count
    for i in range(count):
        search.pieces[2 * i], search.pieces[2 * i + 1] = plane.ships[i].shape, 0
    store(area, 0, filled(0, Rows))
    for index in range(1, plane.count):
        store(live, 32 * index, cells_of(plane, index))
        store(area, 32 * index, _in_any_phase(plane, index))
    for index in range(plane.count):
        if merged(load(area, 32 * index, Rows)):
            for row in range(32 * index, 32 * index + 32):
                while area[row]:
                    end = flood(plane, area, 32 * row + lowest_bit(area[row]), 1, search.found)
                    if count == MOST_PIECES or not _write_piece(search, end, 2 * count):
                        return GAVE_UP
                    count += 1
    return count


def _in_any_phase(plane: Plane, index: int) -> Rows:
    seen = mixed_window(0, plane, plane.tiles[index])
    planes = (seen,)
    for _ in range(RIM - 1 if merged(seen) else 0):
        planes = stepped(planes)
        (rows,) = planes
        seen |= rows
    return unmixed(own(seen))


def _write_piece(search: Search, end: int, place: int) -> bool:
    """Write the cells that were found as a piece. Return False if it is not small."""
    found, left, top, cells, area = search.found, 0, 0, 0, 0
    for i in range(0, end, 3):
        left = found[i + 1] if found[i + 1] < left else left
        top = found[i + 2] if found[i + 2] < top else top
    for i in range(0, end, 3):
        x, y = found[i + 1] - left, found[i + 2] - top
        if x >= SMALL or y >= SMALL:
            return False
        cells |= has(search.live, found[i]) << 8 * y + x
        area |= 1 << 8 * y + x
    search.pieces[place], search.pieces[place + 1] = cells, area
    return True
