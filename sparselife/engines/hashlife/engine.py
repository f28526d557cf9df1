"""HashLife: remember the future of every square, and leap by powers of two.

The centre of a square of level k is decided by that square alone for 2^(k−2) generations. A
store works out those futures and remembers them; this module picks the leaps.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sparselife.engines.base import Engine, Setting, Snapshot
from sparselife.engines.circuits.patches import patch_side
from sparselife.engines.hashlife import leaves
from sparselife.engines.hashlife.tiling import Handle, Tiling, can_hold
from sparselife.engines.unrolled import Unrolled
from sparselife.errors import OutOfRoom
from sparselife.model.cells import Cells, block
from sparselife.model.cells.tree import Square
from sparselife.model.geometry import Cell
from sparselife.model.world import PLANE

_FIRST_LEAP = block.LEVEL - 1  # a shorter one has as many squares to visit
_LEAPS_BEFORE_GROWING = 64  # once leaps have had to be shortened for lack of memory
_MOST_BLOCKS_IN_SNAPSHOT = 256
_RECORDED_PER_SLICE = 256  # generations


class StoreFull(Exception):
    """The store has reached its memory cap."""


class Store(ABC):
    @abstractmethod
    def put(self, square: Square, level: int) -> Handle: ...

    @abstractmethod
    def get(self, handle: Handle, level: int) -> Square: ...

    @abstractmethod
    def join(self, nw: Handle, ne: Handle, sw: Handle, se: Handle) -> Handle: ...

    @abstractmethod
    def future(self, handle: Handle, level: int, leap: int) -> Handle | None:
        """The square's centre after 2^leap generations, or None if the slice ran out first.

        What was worked out is remembered, so the next call takes up where this one stopped.
        """


class _Leap(NamedTuple):
    """One that is under way."""

    length: int  # as a power of two
    pending: list[Cell]
    futures: dict[Cell, Handle]


class HashLife(Engine):
    """For a world that a `Tiling` can hold. Costs follow how much is new in space and time."""

    snapshots_to_keep = 8

    def __init__(self, setting: Setting, new_store: Callable[[Setting], Store]) -> None:
        super().__init__(setting)
        self._new_store = new_store
        self._store = new_store(setting)

    def _load(self, cells: Cells) -> None:
        self._tiling: Tiling | None = None  # put in the store by the next slice
        self._leap: _Leap | None = None
        self._made, self._longest, self._leaps_until_growth = 0, _FIRST_LEAP, 0
        self._was_just_collected = False
        # In a world with sides a leap takes many squares, so it pays to look for a lap as well.
        self._takes_snapshots = bool(self.setting.world.sides)

    def snapshot(self) -> Snapshot | None:
        if self._leap or not self._takes_snapshots:
            return None
        self._takes_snapshots = self.cells().block_count <= _MOST_BLOCKS_IN_SNAPSHOT
        return Snapshot.of(self.cells(), self.setting.world) if self._takes_snapshots else None

    def record(self, limit: int) -> Sequence[int]:
        cells, (rule, world, _) = self.cells(), self.setting
        clearance = cells.bounds and world.clearance(cells.bounds)
        generations = min(limit, _RECORDED_PER_SLICE, limit if clearance is None else clearance)
        if generations == 0:
            return super().record(limit)
        cells, populations = leaves.record(cells, rule, generations)
        self.load(cells)
        return populations

    def _read(self) -> Cells:
        assert self._tiling
        return self._tiling.cells(self._store.get)

    def _advance(self, limit: int) -> int:
        # Leaps start short and grow, so that a run which is stopped has come some way. The count's
        # lowest bit goes first: a short leap costs least before the pattern has grown.
        leap = min(self._longest, (limit & -limit).bit_length() - 1)
        try:
            if not self._try_leap(leap):
                return 0
        except StoreFull:
            self._collect_garbage(leap)
            return 0
        self._made += 1 << leap
        self._was_just_collected = False
        if self._leaps_until_growth:
            self._leaps_until_growth -= 1
        else:
            self._longest = min(self._longest + 1, max(_FIRST_LEAP, self._made.bit_length()))
        return 1 << leap

    def _try_leap(self, leap: int) -> bool:
        """Work on the next square that the leap needs, and say whether it was the last."""
        if self._tiling is None:
            with self.cancellation.allowed():
                self._tiling = Tiling.of(self.cells(), self.setting.world, self._store.put)
        if self._leap is None or self._leap.length != leap:
            while self._tiling.level <= leap or self._tiling.is_spread_out:
                self._tiling = self._tiling.coarser(self._store.join)
            self._leap = _Leap(leap, self._tiling.fours(), {})
        tiling, (_, pending, futures) = self._tiling, self._leap
        if pending:
            square = self._store.join(*tiling.four(*pending[-1]))
            future = self._store.future(square, tiling.level + 1, leap)
            if future is not None:
                futures[pending.pop()] = future
        if not pending:
            self._tiling, self._leap = tiling.of_centres(futures), None
        return not pending

    def _collect_garbage(self, leap: int) -> None:
        """Start a new store with only the present cells. If one filled up with nothing to show
        for it, the leap is too long for the memory."""
        if self._was_just_collected:
            shortest = patch_side(self.setting.rule).bit_length() - 1  # one generation
            if leap == shortest or self._tiling is None:
                raise OutOfRoom
            self._longest, self._leaps_until_growth = max(shortest, leap - 2), _LEAPS_BEFORE_GROWING
        self.cells()
        self._tiling, self._leap, self._was_just_collected = None, None, True
        self._store = self._new_store(self.setting)


def hashlife_engine(setting: Setting, new_store: Callable[[Setting], Store]) -> Engine:
    if not can_hold(setting.world):
        return Unrolled(setting, hashlife_engine(setting._replace(world=PLANE), new_store))
    if setting.rule.states == 2:
        return HashLife(setting, new_store)
    from sparselife.engines.hashlife.multistate import Zipped

    return Zipped(setting, lambda of_bits: HashLife(of_bits, new_store))
