"""The interface of every engine, and finding a cycle from an engine's snapshots."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from sparselife.model.cells import Cells
from sparselife.model.geometry import Motion
from sparselife.model.rules import Rule
from sparselife.model.world import World
from sparselife.support.cancellation import Cancellation

MEGABYTE = 1 << 20
DEFAULT_MEMORY = 512 * MEGABYTE
MAX_MEMORY = MEGABYTE << 24


class EngineConfig(NamedTuple):
    rule: Rule
    world: World
    memory: int = DEFAULT_MEMORY  # bytes that one engine may hold


class TallySize(NamedTuple):
    """All that the kernel for wide ranges takes from a rule, so that few need compiling."""

    bits: int  # enough for any tally or state, and a sign

    @property
    def key(self) -> str:
        return str(self.bits)


def variant_of(rule: Rule) -> Rule | TallySize:
    """Return what a rule's kernels are compiled for."""
    if rule.range == 1:
        return rule
    highest = max(rule.states - 1, sum(box.area * abs(weight) for box, weight in rule.rectangles))
    return TallySize(8 if highest < 1 << 7 else 16 if highest < 1 << 15 else 32)


class Snapshot(NamedTuple):
    """A cheap stand-in for cells: equal shapes mean the same cells, apart from their position."""

    shape: object
    x: int = 0
    y: int = 0

    @staticmethod
    def of(cells: Cells, world: World) -> "Snapshot":
        if world.has_walls or not cells.bounds:  # walls make the position matter
            return Snapshot(cells)
        return Snapshot(cells.moved_to(0, 0), cells.bounds.left, cells.bounds.top)


class Engine(ABC):
    """A way to hold cells and advance them.

    It works in slices of some milliseconds, so that the caller can show progress, stop, or change
    engines in between.
    """

    snapshots_to_keep = 1  # how many of its latest snapshots are worth their memory

    @property
    def is_light(self) -> bool:
        """Whether it is known to hold little memory."""
        return False

    def __init__(self, config: EngineConfig) -> None:
        self.config = config
        self.cancellation = Cancellation()  # the caller's, for the long parts of a slice

    def load(self, cells: Cells) -> None:
        """Replace the cells."""
        self._cells: Cells | None = cells  # first, so that they outlast a failure to load
        self._load(cells)

    def advance(self, limit: int) -> int:
        """Work for one slice, and return the generations made: from 0 to `limit`.

        If this raises, the cells are as they were before the call.
        """
        made = self._advance(limit)
        if made:
            self._cells = None
        return made

    def record(self, limit: int) -> Sequence[int]:
        """Work for one slice, and return the population after each generation that was made.

        Between one `load` and the next, an engine either advances or records.
        """
        return [self.population()] if self.advance(1) else []

    def cells(self) -> Cells:
        """Return the cells. Reading them out can cost many generations, so it is done only once."""
        if self._cells is None:
            self._cells = self._read()
        return self._cells

    def population(self) -> int:
        return self.cells().population

    def snapshot(self) -> Snapshot | None:
        """Return a snapshot for noticing that the cells repeat, if one is cheap at this moment."""
        return None

    @abstractmethod
    def _load(self, cells: Cells) -> None: ...

    @abstractmethod
    def _advance(self, limit: int) -> int: ...

    @abstractmethod
    def _read(self) -> Cells: ...


class CycleFinder:
    """Brent's cycle finding, on an engine's snapshots.

    Each is compared with an anchor, which is replaced after ever longer waits. The latest snapshots
    are tried too, as most boards end in a very short cycle.
    """

    def __init__(self, latest: int = 1) -> None:
        self._latest: deque[tuple[int, Snapshot]] = deque(maxlen=latest)  # each after its age
        self._anchor: list[tuple[int, Snapshot]] = []
        self._age = self._snapshots = 0

    def see(self, made: int, snapshot: Snapshot | None) -> Motion | None:
        """Take a snapshot from `made` generations after the last; return any cycle it closes."""
        self._age += made
        if snapshot is None or (made == 0 and self._anchor):
            return None
        earlier, self._snapshots = [*reversed(self._latest), *self._anchor], self._snapshots + 1
        self._latest.append((self._age, snapshot))
        if self._snapshots.bit_count() == 1:
            self._anchor = [(self._age, snapshot)]
        for age, other in earlier:
            if other.shape == snapshot.shape:
                return Motion(self._age - age, snapshot.x - other.x, snapshot.y - other.y)
        return None
