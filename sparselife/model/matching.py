"""Finding one pattern in another."""

from itertools import product

from sparselife.model.cells import EMPTY, Cells
from sparselife.model.cells.states import by_state


def places_of(wanted: Cells, cells: Cells) -> Cells:
    """The corners at which the wanted cells stand, with dead ones all round them.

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
