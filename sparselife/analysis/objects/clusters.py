"""Groups of cells that are too far from the others to be affected by them."""

from array import array
from collections.abc import Iterator, Set
from itertools import chain, product

from sparselife.engines.tallies import States
from sparselife.errors import LifeError
from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import World

MAX_RANGE = 10  # of a rule whose objects are told apart; the cost grows with its square

# Cells counted from some position, as bytes: the form that a kernel writes, and a quick key. Each
# is its x and y, and its state if the rule has more than two.
Shape = bytes
Cluster = tuple[int, int, Shape]


def check_separable(rule: Rule) -> None:
    if rule.range > MAX_RANGE:
        raise LifeError(f"objects are told apart only up to a range of {MAX_RANGE}")


def reach_of(rule: Rule) -> int:
    """Cells this close share a neighbour."""
    return 2 * rule.range


def shape_of(states: States, rule: Rule) -> Shape:
    cells = sorted(cell if rule.states == 2 else (*cell, n) for cell, n in states.items())
    return array("q", chain.from_iterable(cells)).tobytes()


def states_of(shape: Shape, rule: Rule) -> dict[Cell, int]:
    words = array("q", shape)
    if rule.states == 2:
        return dict.fromkeys(zip(words[0::2], words[1::2], strict=True), 1)
    return {(x, y): n for x, y, n in zip(words[0::3], words[1::3], words[2::3], strict=True)}


def with_states(cluster: Cluster, states: States, rule: Rule) -> Cluster:
    """A kernel lists only where the cells are."""
    left, top, shape = cluster
    return (
        left,
        top,
        shape_of({(x, y): states[left + x, top + y] for x, y in states_of(shape, LIFE)}, rule),
    )


def clusters(live: States, area: Set[Cell], rule: Rule, world: World) -> Iterator[Cluster]:
    """The live cells, grouped by the parts of an area that lie apart."""
    remaining = set(area)
    for start in sorted(area):
        if start in remaining:
            found = flood(start, remaining, world, reach_of(rule))
            yield *start, shape_of({at: live[c] for c, at in found.items() if c in live}, rule)


def flood(start: Cell, remaining: set[Cell], world: World, reach: int) -> dict[Cell, Cell]:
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
