"""Rounds of visits to the tiles where something is happening, up to four generations a round.

If a tile's window is as it was a round ago, the tile would come out as it is. So it sleeps, and
still lifes and blinkers cost nothing. A tile that changes wakes those whose windows it changed.

A large round is cut into shares, for the threads that wait in `help_with`. A round is far too short
for them to sleep in between. None of them is needed: a share goes to whoever takes it first.
"""

from sparselife.engines.tiles.grid import (
    NOWHERE,
    RIM,
    Indexes,
    Plane,
    Share,
    Tile,
    cells_of,
    has_room,
    now,
    wake,
)
from sparselife.engines.tiles.visit import mixed, reach, visit
from sparselife.jit.language import exchange, lowest_bit, prefetch

MANY = 1024  # tiles, which do not all stay in the processor's nearer caches
SPARSEST = 64  # tiles for each that is awake, at which it still pays to go through them all
AHEAD = 4  # visits
PATIENCE = 1 << 20  # looks for work, after which a helper leaves
NOTHING, OFFERED, OVER = range(3)


def make_round(plane: Plane, stride: int, is_recording: bool) -> bool:
    """Advance the awake tiles by `stride` generations; return False if the tiles are too few."""
    if stride != plane.stride and not _wake_all(plane, stride):
        return False
    awake = plane.awake_count
    if not has_room(plane, 8 * awake):
        return False
    plane.awake, plane.visited, plane.awake_count = plane.visited, plane.awake, 0
    plane.upcoming += 1
    is_dense = SPARSEST * awake > plane.count
    if plane.share_count > 1 and is_dense:
        _visit_in_shares(plane, awake)
    else:
        _visit_alone(plane, awake, is_recording)
    if is_dense and (plane.share_count > 1 or awake > MANY):
        _queue_in_order(plane)
    plane.round, plane.visits = plane.round + 1, plane.visits - awake - 1
    return True


def _visit_alone(plane: Plane, count: int, is_recording: bool) -> None:
    # Each tile's neighbours are woken one visit late. The branches there are hard to foresee, and
    # the processor recovers from them while its vector units are still busy.
    due, stride, last, directions = plane.visited, plane.stride, NOWHERE, 0
    for place in range(count):
        if count > MANY:
            _fetch_ahead(plane, place, count)
        changes = visit(plane, due[place], stride, is_recording)
        wake(plane, last, directions)
        last, directions = due[place], changes
    wake(plane, last, directions)


def _visit_in_shares(plane: Plane, count: int) -> None:
    for part in range(plane.share_count):
        share = plane.shares[part]
        share.first, share.end = count * share.start >> 16, count * share.stop >> 16
        exchange(share.state, 0, OFFERED)
    for part in range(plane.share_count):
        if exchange(plane.shares[part].state, 0, NOTHING) == OFFERED:
            _visit_share(plane, plane.shares[part])
    for part in range(plane.share_count):
        while not exchange(plane.shares[part].is_done, 0, False):
            pass
    for part in range(plane.share_count):
        for place in range(plane.shares[part].first, plane.shares[part].end):
            wake(
                plane, plane.visited[place], visit(plane, plane.visited[place], plane.stride, False)
            )


def help_with(plane: Plane, part: int) -> None:
    """Take one share of each round, until they are over or long in coming."""
    share, looks = plane.shares[part], 0
    while looks < PATIENCE:
        state = exchange(share.state, 0, NOTHING)
        looks = PATIENCE if state == OVER else 0 if state == OFFERED else looks + 1
        if state == OFFERED:
            _visit_share(plane, share)


def dismiss_helpers(plane: Plane) -> None:
    for part in range(plane.share_count):
        exchange(plane.shares[part].state, 0, OVER)


def _visit_share(plane: Plane, share: Share) -> None:
    """Visit its tiles, and leave in it those that need new neighbours, which one thread must make.

    Where two threads write to one place, they write the same.
    """
    visited, stamps, due = plane.visited, plane.due, plane.upcoming + 1
    left, end, tile, directions = share.first, share.end, plane.tiles[NOWHERE], 0
    for place in range(share.first, end):
        _fetch_ahead(plane, place, end)
        index = visited[place]
        changes = visit(plane, index, plane.stride, False)
        _mark(stamps, tile, directions, due)
        tile = plane.tiles[index]
        directions = changes & tile.linked
        visited[left], left = index, left + (changes != directions)
    _mark(stamps, tile, directions, due)
    share.end = left
    exchange(share.is_done, 0, True)


def _mark(stamps: Indexes, tile: Tile, directions: int, due: int) -> None:
    while directions:
        stamps[tile.links[lowest_bit(directions)]] = due
        directions &= directions - 1


def _queue_in_order(plane: Plane) -> None:
    """Queue the tiles that are due as they lie in memory, most of them beside their neighbours."""
    queue, stamps, due, length = plane.awake, plane.due, plane.upcoming + 1, 0
    for index in range(plane.count):
        queue[length] = index
        length += stamps[index] == due
    plane.awake_count = length


def _fetch_ahead(plane: Plane, place: int, end: int) -> None:
    """Start fetching what a coming visit will need, and the links of a later one."""
    if place + 2 * AHEAD >= end:
        return
    prefetch(plane.tiles[plane.visited[place + 2 * AHEAD]].links, 0)
    tile = plane.tiles[plane.visited[place + AHEAD]]
    prefetch(tile.rows, 32 - now(plane))
    prefetch(tile.rows, 48 - now(plane))
    for direction in range(9):
        other = plane.tiles[tile.links[direction]]
        prefetch(other.rows, now(plane))
        prefetch(other.rows, now(plane) + 16)


def _wake_all(plane: Plane, stride: int) -> bool:
    """Wake all tiles for a new stride: what sleeps through one may change in another."""
    for index in range(plane.count):
        if not has_room(plane, 8):
            return False
        _wake_around(plane, index)
        for generation in range(RIM):
            plane.tiles[index].populations[generation], plane.populations[generation] = 0, 0
    plane.stride = stride
    return True


def _wake_around(plane: Plane, index: int) -> None:
    """Wake the tiles whose windows have any of this one's cells."""
    wake(plane, index, reach(mixed(cells_of(plane, index))))
