"""Rules as decision trees, which is what every rule table comes down to."""

import hashlib
from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sparselife.errors import LifeError
from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import Neighbour, Rule
from sparselife.model.transform import IDENTITY, Transform

MAX_ENTRIES = 4_000_000  # nodes times states

# A procedure that looks at one cell after another. Given what it knows so far, it gives what it
# would know for each state of the next cell; and after the last cell, the new state.
Branches = Callable[[Any], Sequence[Any]]
Nodes = dict[int, tuple[int, ...]]


class TooLarge(LifeError):
    def __init__(self) -> None:
        super().__init__(f"the rule expands to over {MAX_ENTRIES:,} branches, which is the limit")


class Tree:
    """From the root, branch on the state of each of `cells`. That ends at the new state."""

    def __init__(self, cells: Sequence[Cell], nodes: Nodes, root: int, digest: str = "") -> None:
        """A tree that is not whole needs to be given a digest of what it does."""
        self.cells, self.nodes, self.root = tuple(cells), nodes, root
        self.states, self.is_whole = len(nodes[root]), not digest
        self.digest = digest or digest_of((self.cells, nodes))

    def walk(self, states: Sequence[int]) -> int:
        node = self.root
        for state in states:
            node = self.nodes[node][state]
        return node


def digest_of(content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()


def grown(cells: Sequence[Cell], start: Hashable, branches: Branches) -> Tree:
    """The smallest tree that does as the procedure. Equal rules get equal trees."""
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
    """For a tree too large to grow whole: a node is made when a cell first gets there."""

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
    """Most states lead to the very same object, which may be slow to hash."""
    if level == 1:
        return tuple(following)
    numbers = {key: number(level - 1, each) for key, each in {id(f): f for f in following}.items()}
    return tuple(map(numbers.__getitem__, map(id, following)))


class TreeRule(Rule):
    """Each cell of the neighbourhood has a byte of the tally, which holds its state."""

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
