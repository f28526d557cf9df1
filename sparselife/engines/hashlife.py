"""HashLife: remember the future of every square, and leap by powers of two.

The centre of a square of level k is decided by that square alone for 2^(k−2) generations. A
store works out those futures and remembers them; this module keeps the root and picks the leaps.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from sparselife import interrupts
from sparselife.cells import Cells, block
from sparselife.cells.tree import Square
from sparselife.engines.base import Engine, Setting
from sparselife.errors import OutOfRoom

Handle = Any  # a store's name for a square; 0 for an empty one

_LEAST_LEVEL = block.LEVEL + 2  # so that the quarters of the root's quarters can be told apart
_FIRST_LEAP = block.LEVEL - 1  # a shorter one has as many squares to visit
_CAUTION = 64  # leaps to make after a collection before a longer one is tried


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
    def split(self, handle: Handle) -> tuple[Handle, ...]: ...

    @abstractmethod
    def future(self, handle: Handle, level: int, leap: int) -> Handle | None:
        """The square's centre after 2^leap generations, or None if the slice ran out first.

        What was worked out is remembered, so the next call takes up where this one stopped.
        """


class HashLife(Engine):
    """For the plane. Costs follow how much is new in space and time, not the population."""

    def __init__(self, setting: Setting, new_store: Callable[[Setting], Store]) -> None:
        super().__init__(setting)
        self._new_store = new_store
        self._store = new_store(setting)

    def _load(self, cells: Cells) -> None:
        self._root: Handle | None = None  # put in the store by the next slice
        self._made, self._longest, self._caution = 0, _FIRST_LEAP, 0
        self._stuck = False

    def _read(self) -> Cells:
        return Cells(self._store.get(self._root, self._level), self._level, self._left, self._top)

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
        self._stuck = False
        if self._caution:
            self._caution -= 1
        else:
            self._longest = min(self._longest + 1, max(_FIRST_LEAP, self._made.bit_length()))
        return 1 << leap

    def _try_leap(self, leap: int) -> bool:
        if self._root is None:
            cells = self.cells()
            self._level = max(cells.level, _LEAST_LEVEL)
            self._left, self._top = cells.left, cells.top
            square = cells.square(cells.left, cells.top, self._level)
            with interrupts.allowed():
                self._root = self._store.put(square, self._level)
        # With the cells in the root's middle half, a leap cannot carry them out of the root.
        least = max(leap + 2, _LEAST_LEVEL)
        while self._level > least and self._is_centred():
            self._resize(self._centre(), -1)
        while self._level < least or not self._is_centred():
            self._resize(self._padded(), +1)
        future = self._store.future(self._padded(), self._level + 1, leap)
        if future is None:
            return False
        self._root = future
        return True

    def _collect_garbage(self, leap: int) -> None:
        """Start a new store with only the present cells. If one filled up with nothing to show
        for it, the leap is too long for the memory."""
        if self._stuck:
            if leap == 0 or self._root is None:
                raise OutOfRoom
            self._longest, self._caution = max(0, leap - 2), _CAUTION
        self.cells()
        self._root, self._stuck = None, True
        self._store = self._new_store(self.setting)

    def _resize(self, root: Handle, change: int) -> None:
        shift = ((1 << self._level) - (1 << self._level + change)) // 2
        self._root, self._level = root, self._level + change
        self._left, self._top = self._left + shift, self._top + shift

    def _is_centred(self) -> bool:
        nw, ne, sw, se = map(self._store.split, self._store.split(self._root))
        return not any((*nw[:3], *ne[:2], ne[3], sw[0], *sw[2:], *se[1:]))

    def _centre(self) -> Handle:
        nw, ne, sw, se = map(self._store.split, self._store.split(self._root))
        return self._store.join(nw[3], ne[2], sw[1], se[0])

    def _padded(self) -> Handle:
        nw, ne, sw, se = self._store.split(self._root)
        join = self._store.join
        return join(join(0, 0, 0, nw), join(0, 0, ne, 0), join(0, sw, 0, 0), join(se, 0, 0, 0))
