"""Rules as decision trees, as every table is; and the tables that need no file."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from functools import cache, lru_cache
from typing import Any

from sparselife.errors import LifeError
from sparselife.model.geometry import Cell
from sparselife.model.rules import BIT, CENTRE, MapRule, Neighbour, Rule, neighbours_in
from sparselife.model.transform import IDENTITY, SQUARE_SYMMETRIES, Transform

MAX_ENTRIES = 4_000_000  # nodes times states

# A procedure that looks at one cell after another. Given what it knows so far, it gives what it
# would know for each state of the next cell; and after the last cell, the new state.
Branches = Callable[[Any], Sequence[Any]]
Nodes = dict[int, tuple[int, ...]]

CLOCKWISE = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))  # from north

_HEAD, _TAIL, _WIRE = 1, 2, 3

_KILLER = 6
_HISTORY_STATES = {
    1: ("alive", (0, 255, 0)),
    2: ("was alive", (0, 0, 128)),
    3: ("marked, alive", (216, 255, 216)),
    4: ("marked, dead", (255, 0, 0)),
    5: ("start, alive", (255, 255, 0)),
    _KILLER: ("boundary", (96, 96, 96)),
}
_IF_ALIVE, _IF_DEAD = (1, 1, 1, 3, 3, 5, 6), (0, 2, 2, 4, 4, 4, 6)  # the next state, by this one


class TooLarge(LifeError):
    def __init__(self) -> None:
        super().__init__(f"the rule expands to over {MAX_ENTRIES:,} branches, which is the limit")


class Tree:
    """A decision tree: branching on the state of each of `cells` leads to the new state.

    One that is not whole, but grows as it is used, must be given a digest of what it does.
    """

    def __init__(self, cells: Sequence[Cell], nodes: Nodes, root: int, digest: str = "") -> None:
        self.cells, self.nodes, self.root = tuple(cells), nodes, root
        self.states, self.is_whole = len(nodes[root]), not digest
        self.digest = digest or digest_of((self.cells, nodes))

    def walk(self, states: Sequence[int]) -> int:
        node = self.root
        for state in states:
            node = self.nodes[node][state]
        return node


class TreeRule(Rule):
    """A rule that walks a tree. The tally has a byte for each neighbour, holding its state."""

    is_table = is_looked_up = True

    def __init__(
        self, name: str, tree: Tree, symmetries: Sequence[Transform] = (IDENTITY,)
    ) -> None:
        super().__init__(name, tree.states)
        self.tree, self.is_whole, self._symmetries = tree, tree.is_whole, tuple(symmetries)

    @property
    def neighbourhood(self) -> list[Neighbour]:
        return [(dx, dy, 1 << 8 * index) for index, (dx, dy) in enumerate(self.tree.cells)]

    def signal(self, state: int) -> int:
        return state

    def next_state(self, state: int, tally: int) -> int:
        return self.tree.walk(tally.to_bytes(len(self.tree.cells), "little"))

    @property
    def symmetries(self) -> tuple[Transform, ...]:
        return self._symmetries

    @property
    def key(self) -> str:
        return f"{self.name} {self.tree.digest}"


def grown(cells: Sequence[Cell], start: Hashable, branches: Branches) -> Tree:
    """Return the smallest tree that does as `branches` says. Equal rules get equal trees."""
    numbers: dict[tuple[int, tuple[int, ...]], int] = {}
    seen: dict[tuple[int, Hashable], int] = {}

    def number(level: int, known: Any) -> int:
        if (found := seen.get((level, known))) is None:
            entries = _numbered(branches(known), level, number)
            if len(seen) * len(entries) > MAX_ENTRIES:
                raise TooLarge
            found = seen[level, known] = numbers.setdefault((level, entries), len(numbers))
        return found

    root = number(len(cells), start)
    return Tree(cells, {number: entries for (_, entries), number in numbers.items()}, root)


class GrowingNodes(Nodes):
    """The nodes of a tree too large to grow whole, each made when a cell first gets there."""

    def __init__(self, depth: int, start: Hashable, branches: Branches) -> None:
        self._branches, self._known, self._numbers = branches, [(depth, start)], {(depth, start): 0}

    def __missing__(self, node: int) -> tuple[int, ...]:
        level, known = self._known[node]
        entries = _numbered(self._branches(known), level, self._number)
        if len(self) * len(entries) > MAX_ENTRIES:
            raise TooLarge
        self[node] = entries
        return entries

    def _number(self, level: int, known: Hashable) -> int:
        if (level, known) not in self._numbers:
            self._known.append((level, known))
            self._numbers[level, known] = len(self._known) - 1
        return self._numbers[level, known]


def _numbered(
    following: Sequence[Any], level: int, number: Callable[[int, Any], int]
) -> tuple[int, ...]:
    """Return a node's entries. Most states lead to one object, which is hashed only once."""
    if level == 1:
        return tuple(following)
    numbers = {key: number(level - 1, each) for key, each in {id(f): f for f in following}.items()}
    return tuple(map(numbers.__getitem__, map(id, following)))


def digest_of(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()


class WireWorld(TreeRule):
    is_looked_up = False  # it has a circuit of its own

    def __init__(self, name: str = "WireWorld") -> None:
        super().__init__(name, wireworld_tree(), SQUARE_SYMMETRIES)
        self.colours = {_HEAD: (0, 128, 255), _TAIL: (255, 255, 255), _WIRE: (255, 128, 0)}
        self.state_names = {0: "empty", _HEAD: "head", _TAIL: "tail", _WIRE: "wire"}


@cache
def wireworld_tree() -> Tree:
    def branches(known: tuple[int, int, int] | None) -> list[object]:
        if known is None:
            return [(state, 0, len(CLOCKWISE)) for state in range(4)]
        state, heads, left = known
        counts = [heads + (neighbour == _HEAD) for neighbour in range(4)]
        if left > 1:
            return [(state, count, left - 1) for count in counts]
        return [(0, _TAIL, _WIRE, _HEAD if count in (1, 2) else _WIRE)[state] for count in counts]

    return grown([(0, 0), *CLOCKWISE], None, branches)


class History(TreeRule):
    """A two-state rule with marks: odd states are alive, and even ones show where life was."""

    def __init__(self, base: MapRule) -> None:
        name = "Life" if base.name == "B3/S23" else base.name
        super().__init__(f"{name}History", _history_tree(base.table), base.symmetries)
        for state, (meaning, colour) in _HISTORY_STATES.items():
            self.state_names[state], self.colours[state] = meaning, colour


@lru_cache(8)
def _history_tree(table: int) -> Tree:
    around = [cell for cell in CLOCKWISE if cell in neighbours_in(table)]

    def branches(known: tuple[int, int, bool, int] | None) -> list[object]:
        if known is None:
            return [(state, state % 2 * CENTRE, False, 0) for state in range(7)]
        state, square, is_killed, index = known
        outcomes = [
            (
                square | other % 2 * BIT[around[index]],
                is_killed or (other == _KILLER and state % 2 == 1),
            )
            for other in range(7)
        ]
        if index + 1 < len(around):
            return [(state, *outcome, index + 1) for outcome in outcomes]
        return [
            (_IF_ALIVE if table >> square & 1 and not is_killed else _IF_DEAD)[state]
            for square, is_killed in outcomes
        ]

    return grown([(0, 0), *around], None, branches)
