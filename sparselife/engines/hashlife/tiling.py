"""Cells as a few large squares side by side, which is how HashLife holds a world.

Along a joined side the squares run through as many copies of the world as it takes to come out
even, and then start again. So a square may be far larger than a torus, and a leap far longer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import product
from math import gcd, prod
from typing import Any, NamedTuple

from sparselife.engines.copies import bordered
from sparselife.model.cells import Cells, block
from sparselife.model.cells.tree import CORNERS, Square
from sparselife.model.geometry import Box, Cell
from sparselife.model.world import World

Handle = Any  # a store's name for a square; 0 for an empty one

_MOST_SQUARES = 1024


def can_hold(world: World) -> bool:
    """However large the squares, a side takes as many of them as its odd part."""
    return not world.has_walls and _count(world, 32) <= _MOST_SQUARES


class Tiling(NamedTuple):
    world: World
    squares: dict[Cell, Handle]  # by column and row; none is empty
    level: int
    left: int  # of column 0
    top: int

    @staticmethod
    def of(cells: Cells, world: World, put: Callable[[Square, int], Handle]) -> Tiling:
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

    def cells(self, get: Callable[[Handle, int], Square]) -> Cells:
        """One copy of the world."""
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
        """The two by two squares from this one on."""
        columns, rows = self._counts()
        places = ((column + dx, row + dy) for dx, dy in CORNERS)
        return [
            self.squares.get((x % columns if columns else x, y % rows if rows else y), 0)
            for x, y in places
        ]

    def coarser(self, join: Callable[..., Handle]) -> Tiling:
        """In squares of the next level."""
        coarser = self._replace(level=self.level + 1)
        places = coarser._places(
            (x >> 1 for x, _ in self.squares), (y >> 1 for _, y in self.squares)
        )
        return coarser._with({(x, y): join(*self.four(2 * x, 2 * y)) for x, y in places})

    def fours(self) -> list[Cell]:
        """Where each two by two starts that may hold a cell."""
        columns = (x - dx for x, _ in self.squares for dx in (0, 1))
        return self._places(columns, (y - dy for _, y in self.squares for dy in (0, 1)))

    def of_centres(self, centres: dict[Cell, Handle]) -> Tiling:
        """The centres of all the `fours` make a tiling again, half a square further on."""
        half = 1 << self.level - 1
        return self._replace(left=self.left + half, top=self.top + half)._with(centres)

    def _with(self, squares: dict[Cell, Handle]) -> Tiling:
        return self._replace(squares={place: each for place, each in squares.items() if each})

    def _counts(self) -> list[int | None]:
        return [side and _to_come_even(side, self.level) for side in self.world[:2]]

    def _places(self, columns: Iterable[int], rows: Iterable[int]) -> list[Cell]:
        """These along an unbounded side, and all along a joined one."""
        axes = zip(self._counts(), (columns, rows), strict=True)
        xs, ys = (range(count) if count else set(given) for count, given in axes)
        return list(product(xs, ys))


def _to_come_even(side: int, level: int) -> int:
    return side // gcd(side, 1 << level)


def _count(world: World, level: int) -> int:
    return prod(_to_come_even(side, level) for side in world.sides)


def _first_level(box: Box, world: World) -> int:
    """Two squares span the cells, and one the world, unless that would only add copies of it."""
    spans = [side & -side for side in world.sides]
    spans = [min(spans)] if spans else []
    spans += [
        span for span, side in zip((box.width, box.height), world[:2], strict=True) if not side
    ]
    level = max(block.LEVEL, (max(spans) - 1).bit_length())
    while _count(world, level) > _MOST_SQUARES:
        level += 1
    return level
