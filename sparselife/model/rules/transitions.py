"""A rule table's transitions and symmetries, and the tree that does as they say."""

import re
from collections.abc import Iterator
from itertools import groupby
from math import inf
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.model.cells.block import positions
from sparselife.model.geometry import Cell
from sparselife.model.rules import HEXAGONAL
from sparselife.model.rules.trees import CLOCKWISE, GrowingNodes, TooLarge, Tree, digest_of, grown
from sparselife.model.transform import HEXAGON_SYMMETRIES, SQUARE_SYMMETRIES, Transform
from sparselife.support.text import quoted

_MOST_WORK = 4_000_000  # tries of a transition, after which a tree is left to grow as it is used

# Each with its neighbours in order, and its symmetries besides `none` and `permute`.
NEIGHBOURHOODS = {
    "Moore": (CLOCKWISE, "rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal"),
    "vonNeumann": (CLOCKWISE[::2], "rotate4 rotate4reflect reflect_horizontal"),
    "hexagonal": (
        tuple(cell for cell in CLOCKWISE if cell in HEXAGONAL),
        "rotate2 rotate3 rotate6 rotate6reflect",
    ),
    "oneDimensional": (((-1, 0), (1, 0)), "reflect"),
}

# The cell and then its neighbours; each has a bit for every state it takes.
Inputs = tuple[int, ...]


class Transition(NamedTuple):
    inputs: Inputs
    output: int


class Layout(NamedTuple):
    neighbours: tuple[Cell, ...]
    orders: list[tuple[int, ...]]  # of the neighbours, in which a transition holds too
    is_any_order: bool

    @staticmethod
    def named(neighbourhood: str, symmetries: str) -> "Layout":
        neighbours, others = NEIGHBOURHOODS[neighbourhood]
        name, count = symmetries.lower(), len(neighbours)
        if name not in (known := ["none", *others.split(), "permute"]):
            raise LifeError(f"{quoted(symmetries)} is not one of {', '.join(known)}")
        rotations = 2 if name == "reflect" else int(re.sub("[^0-9]", "", name) or 1)
        orders = [
            tuple((start + sign * i) % count for i in range(count))
            for sign in ((1, -1) if "reflect" in name else (1,))
            for start in range(0, count, count // rotations)
        ]
        return Layout(neighbours, orders, name == "permute")

    def arranged(self, transition: Transition) -> list[Transition]:
        (centre, *around), output = transition
        every = (
            [sorted(around)] if self.is_any_order else [[around[i] for i in o] for o in self.orders]
        )
        return [Transition((centre, *each), output) for each in every]

    @property
    def symmetries(self) -> tuple[Transform, ...]:
        def keeps(transform: Transform) -> bool:
            moved = transform.each(self.neighbours)
            if set(moved) != set(self.neighbours):
                return False
            return self.is_any_order or tuple(map(self.neighbours.index, moved)) in self.orders

        return tuple(
            filter(keeps, HEXAGON_SYMMETRIES if len(self.neighbours) == 6 else SQUARE_SYMMETRIES)
        )


# What is left of the transitions that may still match. Those in a row that give the same state
# are a set, so that more paths through the tree are seen to have come to the same.
Pending = tuple[tuple[int, frozenset[Inputs]], ...]


def tree_of(transitions: list[Transition], states: int, layout: Layout) -> Tree:
    cells, every_state = [(0, 0), *layout.neighbours], (1 << states) - 1
    unchanged = [
        Transition((1 << n, *[every_state] * len(layout.neighbours)), n) for n in range(states)
    ]
    start = _pending(iter(transitions + unchanged), every_state)
    try:
        return grown(cells, start, _Matcher(states, layout, _MOST_WORK))
    except TooLarge:
        nodes = GrowingNodes(len(cells), start, _Matcher(states, layout, inf))
        return Tree(cells, nodes, 0, digest_of((transitions, states, layout)))


class _Matcher:
    """The `Branches` of a table: a call takes the pending transitions on by one cell."""

    def __init__(self, states: int, layout: Layout, allowance: float) -> None:
        self._states, self._layout, self._allowance = states, layout, allowance

    def __call__(self, pending: Pending) -> list[Pending | int]:
        ways = [
            (*way, output) for output, run in pending for each in run for way in self._ways(each)
        ]
        every_state, following = (1 << self._states) - 1, list[Pending | int]([0] * self._states)
        self._allowance -= self._states
        for alike in _alike(every_state, {taken for taken, _, _ in ways}):
            self._allowance -= len(ways) + 20
            if self._allowance < 0:
                raise TooLarge
            left = _pending(((rest, n) for taken, rest, n in ways if taken & alike), every_state)
            for state in positions(alike):
                following[state] = left if ways[0][1] else left[0][0]
        return following

    def _ways(self, inputs: Inputs) -> list[tuple[int, Inputs]]:
        """Return the states that the next cell may have, each with the inputs then left."""
        if not self._layout.is_any_order or len(inputs) > len(self._layout.neighbours):
            return [(inputs[0], inputs[1:])]
        return [(inputs[i], inputs[:i] + inputs[i + 1 :]) for i in map(inputs.index, set(inputs))]


def _alike(states: int, sets: set[int]) -> list[int]:
    """Split the states into groups that none of the sets tells apart."""
    groups = [states]
    for each in sets:
        groups = [part for group in groups for part in (group & each, group & ~each) if part]
    return groups


def _pending(transitions: Iterator[tuple[Inputs, int]], every_state: int) -> Pending:
    """Group the transitions by output, without those that could never be the first to match."""
    outputs: dict[Inputs, int] = {}
    for inputs, output in transitions:
        outputs.setdefault(inputs, output)
        if inputs.count(every_state) == len(inputs):
            break
    runs = [(output, frozenset(run)) for output, run in groupby(outputs, outputs.__getitem__)]
    if inputs.count(every_state) == len(inputs):  # then the others in its run make no difference
        runs[-1] = output, frozenset([inputs])
    return tuple(runs)
