"""Gosper's HashLife: remember the future of every square, and leap by powers of two.

The centre of a square of level k is decided by that square alone for 2^(k−2) generations. A
store works out those futures and remembers them; this module picks the leaps.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import gcd, prod
from typing import Any, NamedTuple

from sparselife.engines.base import Engine, EngineConfig, Snapshot
from sparselife.engines.circuits.circuit import patch_side
from sparselife.engines.hashlife import leaves
from sparselife.engines.unrolled import Unrolled, bordered
from sparselife.errors import OutOfRoom
from sparselife.model.cells import Cells, block
from sparselife.model.cells.tree import CORNERS, Quad
from sparselife.model.geometry import Box, Cell
from sparselife.model.world import PLANE, World

Handle = Any  # a store's name for a square; 0 for an empty one

_MOST_SQUARES = 1024  # in a tiling
_SQUARES_PER_SLICE = 4  # at most; the plane often needs no more
_FIRST_LEAP = block.LEVEL - 1  # a shorter one has as many squares to visit
_LEAPS_BEFORE_GROWING = 64  # once leaps have had to be shortened for lack of memory
_MOST_BLOCKS_IN_SNAPSHOT = 256
_RECORDED_PER_SLICE = 256  # generations


def hashlife_engine(config: EngineConfig, new_store: Callable[[EngineConfig], Store]) -> Engine:
    if not _can_hold(config.world):
        return Unrolled(config, hashlife_engine(config._replace(world=PLANE), new_store))
    if config.rule.states == 2:
        return HashLife(config, new_store)
    from sparselife.engines.hashlife.multistate import Zipped

    return Zipped(config, lambda of_bits: HashLife(of_bits, new_store))


class StoreFull(Exception):
    """The store has reached its memory cap."""


class Store(ABC):
    """A memory of squares, each kept once, and of their futures (Gosper's "results")."""

    @abstractmethod
    def put(self, square: Quad, level: int) -> Handle: ...

    @abstractmethod
    def get(self, handle: Handle, level: int) -> Quad: ...

    @abstractmethod
    def join(self, nw: Handle, ne: Handle, sw: Handle, se: Handle) -> Handle: ...

    @abstractmethod
    def future(self, handle: Handle, level: int, leap: int) -> Handle | None:
        """Return the square's centre after 2^leap generations, or None if the slice ran out.

        What was worked out is remembered, so the next call takes up where this one stopped.
        """


class _Leap(NamedTuple):
    """A leap that is under way."""

    length: int  # as a power of two
    pending: list[Cell]
    futures: dict[Cell, Handle]


class HashLife(Engine):
    """The engine for a world that a `Tiling` holds. It pays for what is new in space and time."""

    snapshots_to_keep = 8

    def __init__(self, config: EngineConfig, new_store: Callable[[EngineConfig], Store]) -> None:
        super().__init__(config)
        self._new_store = new_store
        self._store = new_store(config)

    def _load(self, cells: Cells) -> None:
        self._tiling: Tiling | None = None  # put in the store by the next slice
        self._leap: _Leap | None = None
        self._made, self._longest, self._leaps_until_growth = 0, _FIRST_LEAP, 0
        self._was_just_collected = False
        # In a world with sides a leap takes many squares, so it pays to look for a lap as well.
        self._takes_snapshots = bool(self.config.world.sides)

    def snapshot(self) -> Snapshot | None:
        if self._leap or not self._takes_snapshots:
            return None
        self._takes_snapshots = self.cells().block_count <= _MOST_BLOCKS_IN_SNAPSHOT
        return Snapshot.of(self.cells(), self.config.world) if self._takes_snapshots else None

    def record(self, limit: int) -> Sequence[int]:
        cells, (rule, world, _) = self.cells(), self.config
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
        """Work on the next squares that the leap needs, and return whether they were the last."""
        if self._tiling is None:
            with self.cancellation.allowed():
                self._tiling = Tiling.of(self.cells(), self.config.world, self._store.put)
        if self._leap is None or self._leap.length != leap:
            while self._tiling.level <= leap or self._tiling.is_spread_out:
                self._tiling = self._tiling.coarser(self._store.join)
            self._leap = _Leap(leap, self._tiling.fours(), {})
        tiling, (_, pending, futures) = self._tiling, self._leap
        for place in pending[: -_SQUARES_PER_SLICE - 1 : -1]:
            square = self._store.join(*tiling.four(*place))
            if (future := self._store.future(square, tiling.level + 1, leap)) is None:
                break
            futures[pending.pop()] = future
        if not pending:
            self._tiling, self._leap = tiling.of_centres(futures), None
        return not pending

    def _collect_garbage(self, leap: int) -> None:
        """Start a new store with only the present cells.

        If one filled up with nothing to show for it, the leap is too long for the memory.
        """
        if self._was_just_collected:
            shortest = patch_side(self.config.rule).bit_length() - 1  # one generation
            if leap == shortest or self._tiling is None:
                raise OutOfRoom
            self._longest, self._leaps_until_growth = max(shortest, leap - 2), _LEAPS_BEFORE_GROWING
        self.cells()
        self._tiling, self._leap, self._was_just_collected = None, None, True
        self._store = self._new_store(self.config)


class Tiling(NamedTuple):
    """Cells as a few large squares side by side, which is how HashLife holds a world.

    Along a joined side the squares run through as many copies of the world as it takes to come out
    even, and then start again. So a square may be far larger than a torus, and a leap far longer.
    """

    world: World
    squares: dict[Cell, Handle]  # by column and row; none is empty
    level: int
    left: int  # of column 0
    top: int

    @staticmethod
    def of(cells: Cells, world: World, put: Callable[[Quad, int], Handle]) -> Tiling:
        box = world.spanning(cells.bounds or Box(0, 0, 0, 0))
        level = _first_level(box, world)
        left, top = 0 if world.width else cells.left, 0 if world.height else cells.top
        tiling, copies = Tiling(world, {}, level, left, top), bordered(cells, world, 1 << level)
        columns = (box.left - left) >> level, (box.right - left) >> level
        rows = (box.top - top) >> level, (box.bottom - top) >> level
        squares = {}
        for column, row in tiling._places(columns, rows):
            corner = world.wrap((left + (column << level), top + (row << level)))
            assert corner
            squares[column, row] = put(copies.square(*corner, level), level)
        return tiling._with(squares)

    def cells(self, get: Callable[[Handle, int], Quad]) -> Cells:
        """Return the cells of one copy of the world."""
        (width, height), level = self.world[:2], self.level
        squares = {
            (column, row): get(handle, level)
            for (column, row), handle in self.squares.items()
            if not (width and column << level >= width) and not (height and row << level >= height)
        }
        one_copy = self.world.clipped(Cells.from_squares(squares, level))
        return self.world.wrapped(one_copy.shifted(self.left, self.top))

    @property
    def is_spread_out(self) -> bool:
        sides = zip(self.world[:2], zip(*self.squares, strict=True), strict=False)
        return any(len(set(indexes)) > 2 for side, indexes in sides if not side)

    def four(self, column: int, row: int) -> list[Handle]:
        """Return the two by two squares that have this one at their top left."""
        columns, rows = self._counts()
        places = ((column + dx, row + dy) for dx, dy in CORNERS)
        return [
            self.squares.get((x % columns if columns else x, y % rows if rows else y), 0)
            for x, y in places
        ]

    def coarser(self, join: Callable[..., Handle]) -> Tiling:
        """Return the same cells in squares of the next level."""
        coarser = self._replace(level=self.level + 1)
        places = coarser._places(
            (x >> 1 for x, _ in self.squares), (y >> 1 for _, y in self.squares)
        )
        return coarser._with({(x, y): join(*self.four(2 * x, 2 * y)) for x, y in places})

    def fours(self) -> list[Cell]:
        """Return the top left place of each two by two squares that may hold a cell."""
        columns = (x - dx for x, _ in self.squares for dx in (0, 1))
        return self._places(columns, (y - dy for _, y in self.squares for dy in (0, 1)))

    def of_centres(self, centres: dict[Cell, Handle]) -> Tiling:
        """Return the tiling that the centres of all the `fours` make, half a square further on."""
        half = 1 << self.level - 1
        return self._replace(left=self.left + half, top=self.top + half)._with(centres)

    def _with(self, squares: dict[Cell, Handle]) -> Tiling:
        return self._replace(squares={place: each for place, each in squares.items() if each})

    def _counts(self) -> list[int | None]:
        return [side and _to_come_even(side, self.level) for side in self.world[:2]]

    def _places(self, columns: Iterable[int], rows: Iterable[int]) -> list[Cell]:
        """Return the places in these columns and rows; along a joined side, in all of them."""
        axes = zip(self._counts(), (columns, rows), strict=True)
        xs, ys = (range(count) if count else set(given) for count, given in axes)
        return list(product(xs, ys))


def _can_hold(world: World) -> bool:
    """Return whether a `Tiling` has few enough squares: a side takes at least its odd part."""
    return not world.has_walls and _count(world, 32) <= _MOST_SQUARES


def _to_come_even(side: int, level: int) -> int:
    return side // gcd(side, 1 << level)


def _count(world: World, level: int) -> int:
    return prod(_to_come_even(side, level) for side in world.sides)


def _first_level(box: Box, world: World) -> int:
    """Return the level at which two squares span the cells, and one spans the world.

    It stops short of a level that would only add copies of the world.
    """
    spans = [side & -side for side in world.sides]
    spans = [min(spans)] if spans else []
    spans += [
        span for span, side in zip((box.width, box.height), world[:2], strict=True) if not side
    ]
    level = max(block.LEVEL, (max(spans) - 1).bit_length())
    while _count(world, level) > _MOST_SQUARES:
        level += 1
    return level
