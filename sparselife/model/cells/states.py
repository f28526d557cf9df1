"""Picking cells by their states, and finding one pattern in another."""

from itertools import product, zip_longest

from sparselife.model.cells import EMPTY, Cells, layered


def in_state(cells: Cells, state: int) -> Cells:
    """Return the same cells, all in one state, which is not 0."""
    bits = range((state - 1).bit_length())
    return layered(cells.occupied, (cells.occupied if state - 1 >> k & 1 else EMPTY for k in bits))


def in_state_one(cells: Cells) -> Cells:
    ones = cells.occupied
    for plane in cells.planes:
        ones -= plane
    return ones


def by_state(cells: Cells) -> dict[int, Cells]:
    """Return the cells of each state that occurs, from the lowest."""
    found = {1: cells.occupied} if cells else {}
    for bit, plane in enumerate(cells.planes):
        higher = {state + (1 << bit): part & plane for state, part in found.items()}
        lower = {state: part - plane for state, part in found.items()}
        found = {state: part for state, part in (lower | higher).items() if part}
    return found


def from_state_up(cells: Cells, state: int) -> Cells:
    """Return the cells that are in this state or a higher one."""
    found = cells.occupied
    for bit in range(max(len(cells.planes), (state - 1).bit_length())):
        plane = cells.planes[bit] if bit < len(cells.planes) else EMPTY
        found = found & plane if state - 1 >> bit & 1 else found | plane
    return found


def differing(first: Cells, second: Cells) -> Cells:
    """Return the cells that are in different states."""
    found = first.occupied ^ second.occupied
    for ours, theirs in zip_longest(first.planes, second.planes, fillvalue=EMPTY):
        found |= ours ^ theirs
    return found


def places_of(wanted: Cells, cells: Cells) -> Cells:
    """Return the corners at which the wanted cells stand, with dead ones all round them.

    Each cell that is asked for rules out places everywhere at once, on the tree.
    """
    states, layers, places = wanted.moved_to(0, 0).states(), by_state(cells), None
    for (x, y), state in states.items():
        having = layers.get(state, EMPTY).shifted(-x, -y)
        places = having if places is None else places & having
        if not places:
            return EMPTY
    around = {(x + dx, y + dy) for x, y in states for dx, dy in product((-1, 0, 1), repeat=2)}
    for x, y in around - states.keys():
        places = places and places - cells.occupied.shifted(-x, -y)
    return places or EMPTY
