"""Life itself: a set of live cells, and a tally of their neighbours.

This page defines the right answer. Every other engine is tested against it, cell for cell.
"""

from collections import Counter
from collections.abc import Set

from sparselife.model.geometry import Cell
from sparselife.model.rules import LifeLike
from sparselife.model.world import World


def neighbour_tally(live: Set[Cell], world: World) -> Counter[Cell]:
    """Return each cell's count of live neighbours: a live cell adds one to those around it."""
    return Counter(neighbour for cell in live for neighbour in world.neighbours(cell))


def next_generation(live: Set[Cell], rule: LifeLike, world: World) -> frozenset[Cell]:
    """Return the cells that are born and the cells that survive."""
    tally = neighbour_tally(live, world)
    born = {cell for cell, count in tally.items() if count in rule.birth and cell not in live}
    survivors = {cell for cell in live if tally[cell] in rule.survival}
    return frozenset(born | survivors)
