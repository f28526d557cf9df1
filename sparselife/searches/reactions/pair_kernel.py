"""The kernel of `collide`: whether two objects touch, and what a short collision leaves."""

from ctypes import POINTER, Structure, c_int64

from sparselife.jit.language import load, merged, store
from sparselife.searches.reactions.board import (
    Padded,
    Rows,
    Small,
    cluster,
    fingerprint,
    is_at_edge,
    placed,
    stepped,
)

MOST_CLUSTERS = 400  # more than the board has room for


class Ash(Structure):
    _fields_ = (
        ("start", Rows),
        ("clusters", POINTER(Rows)),
        ("fingerprints", c_int64 * MOST_CLUSTERS),
        ("count", c_int64),
    )


def contact(first: Padded, second: Padded, x: int, y: int) -> int:
    """Return the fingerprint of two shapes, if together they go on otherwise than apart; or 0."""
    ours, theirs = placed(first, 0, 0), placed(second, x, y)
    differing = stepped(ours | theirs) ^ (stepped(ours) | stepped(theirs))
    return fingerprint(ours | theirs) if merged(differing) else 0


def settle(ash: Ash, cap: int) -> int:
    """Return from when there are only periods 1 and 2, or else −1; and list the clusters."""
    board = load(ash.start, 0, Small)
    following = stepped(board)
    for time in range(cap):
        if is_at_edge(following):
            break
        later = stepped(following)
        if not merged(later ^ board):
            _list_clusters(ash, board, board | following)
            return time
        board, following = following, later
    return -1


def _list_clusters(ash: Ash, board: Small, area: Small) -> None:
    ash.count = 0
    while merged(area):
        part = cluster(area, 2)
        area ^= part
        store(ash.clusters[ash.count], 0, part & board)
        ash.fingerprints[ash.count] = fingerprint(part & board)
        ash.count += 1
