"""The set of live cells that every part of the program passes around."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import cast

from sparselife.model.cells import block, tree
from sparselife.model.cells.tree import CORNERS, Node, Square
from sparselife.model.geometry import Box, Cell


class Cells:
    """An immutable set of (x, y), held as a quadtree with its corner at (left, top).

    There is no `len`, because a population can be larger than it allows.
    """

    planes: tuple[Cells, ...] = ()  # for states above 1; see `StateCells`

    def __init__(self, root: Square, level: int, left: int = 0, top: int = 0) -> None:
        self.root, self.level, self.left, self.top = root, level, left, top

    @staticmethod
    def of(cells: Iterable[Cell]) -> Cells:
        blocks: defaultdict[Cell, int] = defaultdict(int)
        for x, y in cells:
            index = y % block.SIDE * block.SIDE + x % block.SIDE
            blocks[x >> block.LEVEL, y >> block.LEVEL] |= 1 << index
        return Cells.from_blocks(blocks)

    @staticmethod
    def in_states(states: Mapping[Cell, int]) -> Cells:
        if max(states.values(), default=1) == 1:
            return Cells.of(states)
        from sparselife.model.cells.states import from_mapping

        return from_mapping(states)

    @property
    def occupied(self) -> Cells:
        """The same cells, all in state 1."""
        return self

    def states(self) -> dict[Cell, int]:
        return dict.fromkeys(self, 1)

    @staticmethod
    def from_blocks(blocks: dict[Cell, int], left: int = 0, top: int = 0) -> Cells:
        """From blocks by their column and row, where block (0, 0) starts at (left, top)."""
        return Cells.from_squares(blocks, block.LEVEL).shifted(left, top)

    @staticmethod
    def from_squares(squares: Mapping[Cell, Square], level: int) -> Cells:
        root, level, corner = tree.build(squares, level)
        return Cells(root, level, *corner)

    @property
    def population(self) -> int:
        return self.root.population if isinstance(self.root, Node) else self.root.bit_count()

    @property
    def block_count(self) -> int:
        """How many blocks hold a live cell: the cost of anything that lists them."""
        return self.root.block_count if isinstance(self.root, Node) else int(bool(self.root))

    @cached_property
    def bounds(self) -> Box | None:
        if not self.root:
            return None
        return tree.bounds(self.root, self.level).shifted(self.left, self.top)

    @property
    def extent(self) -> Box:
        """The tree's own square: a box that holds every cell, and costs nothing to find."""
        return Box.at(self.left, self.top, 1 << self.level, 1 << self.level)

    def blocks(self) -> Iterator[tuple[int, int, int]]:
        """Column, row and bits of each block that is not empty, counted from (left, top)."""
        return cast(Iterator[tuple[int, int, int]], tree.parts(self.root, self.level, block.LEVEL))

    def shifted(self, dx: int, dy: int) -> Cells:
        return Cells(self.root, self.level, self.left + dx, self.top + dy)

    def moved_to(self, x: int, y: int) -> Cells:
        """With the top-left corner of the live cells at (x, y)."""
        box = self.bounds
        return self.shifted(x - box.left, y - box.top) if box else self

    def centred_on(self, middle: Cell) -> Cells:
        x, y = self.bounds.middle if self.bounds else middle
        return self.shifted(middle[0] - x, middle[1] - y)

    def cropped(self, box: Box) -> Cells:
        root = tree.crop(self.root, self.level, box.shifted(-self.left, -self.top))
        return Cells(root, self.level, self.left, self.top)

    def mirrored(self) -> Cells:
        """Each (x, y) becomes (−x, y)."""
        root = tree.rearrange(self.root, (1, 0, 3, 2), block.mirrored)
        return Cells(root, self.level, -self.extent.right, self.top)

    def transposed(self) -> Cells:
        """Each (x, y) becomes (y, x)."""
        root = tree.rearrange(self.root, (0, 2, 1, 3), block.transposed)
        return Cells(root, self.level, self.top, self.left)

    def flipped(self) -> Cells:
        """Each (x, y) becomes (x, −y)."""
        root = tree.rearrange(self.root, (2, 3, 0, 1), block.flipped)
        return Cells(root, self.level, self.left, -self.extent.bottom)

    def square(self, left: int, top: int, level: int) -> Square:
        """The cells of any square of the plane, as a tree of that level."""
        if (left, top, level) == (self.left, self.top, self.level):
            return self.root
        side = 1 << level
        (column, x), (row, y) = divmod(left - self.left, side), divmod(top - self.top, side)
        four = tuple(self._part(column + dx, row + dy, level) for dx, dy in CORNERS)
        return tree.window(four, level, x, y)

    def aligned(self, box: Box) -> Cells:
        """The cells in a box, as a tree that has the box's corner."""
        level = max(block.LEVEL, (max(box.width, box.height) - 1).bit_length())
        return Cells(self.cropped(box).square(box.left, box.top, level), level, box.left, box.top)

    def _part(self, column: int, row: int, level: int) -> Square:
        depth = self.level - level
        if column >> max(depth, 0) or row >> max(depth, 0):
            return 0
        square = self.root
        for bit in reversed(range(depth)):
            square = tree.split(square)[2 * (row >> bit & 1) + (column >> bit & 1)]
        for _ in range(-depth):
            square = square and Node((square, 0, 0, 0))
        return square

    def _combined(self, other: Cells, operation: Callable[[int, int], int]) -> Cells:
        # The larger tree keeps its grid, so that a small edit shares nearly all of it.
        larger, smaller = (self, other) if self.block_count >= other.block_count else (other, self)
        left, top, level = larger.left, larger.top, larger.level
        box = None if larger.extent.covers(smaller.extent) else smaller.bounds
        while box and not Box.at(left, top, 1 << level, 1 << level).covers(box):
            left -= (box.left < left) << level
            top -= (box.top < top) << level
            level += 1
        squares = self.square(left, top, level), other.square(left, top, level)
        return Cells(tree.combine(operation, *squares), level, left, top)

    def __or__(self, other: Cells) -> Cells:
        return self._combined(other, operator.or_)

    def __and__(self, other: Cells) -> Cells:
        return self._combined(other, operator.and_)

    def __sub__(self, other: Cells) -> Cells:
        return self._combined(other, lambda ours, theirs: ours ^ ours & theirs)

    def __xor__(self, other: Cells) -> Cells:
        if self.planes or other.planes:
            return (self - other) | (other - self)
        return self._combined(other, operator.xor)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return NotImplemented
        return self is other or (
            self.population == other.population
            and self.bounds == other.bounds
            and not self._combined(other, operator.xor)
        )

    def __hash__(self) -> int:
        return hash((self.population, self.bounds))

    def __bool__(self) -> bool:
        return bool(self.root)

    def __contains__(self, cell: Cell) -> bool:
        return bool(self.cropped(Box(*cell, *cell)))

    def __iter__(self) -> Iterator[Cell]:
        """In no particular order."""
        for column, row, bits in self.blocks():
            left, top = self.left + column * block.SIDE, self.top + row * block.SIDE
            yield from block.cells(bits, left, top)

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle would recurse through every level, several times over.
        return _unflattened, (tree.flattened(self.root), self.level, self.left, self.top)

    def __repr__(self) -> str:
        return f"Cells.of({sorted(self)})" if self.population < 200 else f"<Cells in {self.bounds}>"


def _unflattened(squares: list[int | tuple[int, ...]], level: int, left: int, top: int) -> Cells:
    made: list[Square] = []
    for square in squares:
        made.append(square if isinstance(square, int) else Node(tuple(made[i] for i in square)))
    return Cells(made[-1], level, left, top)


EMPTY = Cells(0, block.LEVEL)
