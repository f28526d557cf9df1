"""Groups of cells that are too far from the others to be affected by them."""

from array import array
from collections.abc import Iterable, Iterator, Set
from itertools import chain, product

from sparselife.model.geometry import Cell
from sparselife.model.world import World

REACH = 2  # cells this close share a neighbour

# Cells counted from some position, as bytes: the form that a kernel writes, and a quick key.
Shape = bytes
Cluster = tuple[int, int, Shape]


def shape_of(cells: Iterable[Cell]) -> Shape:
    return array("q", chain.from_iterable(sorted(cells))).tobytes()


def cells_of(shape: Shape) -> frozenset[Cell]:
    words = array("q", shape)
    return frozenset(zip(words[0::2], words[1::2], strict=True))


def clusters(live: Set[Cell], area: Set[Cell], world: World) -> Iterator[Cluster]:
    """The live cells, grouped by the parts of an area that lie apart."""
    remaining = set(area)
    for start in sorted(area):
        if start in remaining:
            found = flood(start, remaining, world)
            yield *start, shape_of(offset for cell, offset in found.items() if cell in live)


def flood(start: Cell, remaining: set[Cell], world: World, reach: int = REACH) -> dict[Cell, Cell]:
    """Take out all that is chained to a cell. Each comes with its offset, as if no edge wrapped."""
    steps = list(product(range(-reach, reach + 1), repeat=2))
    wraps, box = bool(world.sides), world.box
    found, stack = {start: (0, 0)}, [(0, 0)]
    remaining.discard(start)
    while stack:
        x, y = stack.pop()
        for dx, dy in steps:
            position = start[0] + x + dx, start[1] + y + dy
            cell = world.wrap(position) if wraps and not (box and box.holds(position)) else position
            if cell in remaining:
                remaining.remove(cell)
                found[cell] = x + dx, y + dy
                stack.append(found[cell])
    return found
