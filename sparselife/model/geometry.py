"""Cells and boxes. x grows to the right and y downwards."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

Cell = tuple[int, int]


class Box(NamedTuple):
    """A rectangle of cells; all four edges are part of it."""

    left: int
    top: int
    right: int
    bottom: int

    @staticmethod
    def at(left: int, top: int, width: int, height: int) -> "Box":
        return Box(left, top, left + width - 1, top + height - 1)

    @staticmethod
    def centred_on(middle: Cell, width: int, height: int) -> "Box":
        return Box.at(middle[0] - width // 2, middle[1] - height // 2, width, height)

    @staticmethod
    def around(cells: Collection[Cell]) -> "Box":
        xs, ys = zip(*cells, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    @property
    def height(self) -> int:
        return self.bottom - self.top + 1

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def middle(self) -> Cell:
        return self.left + self.width // 2, self.top + self.height // 2

    def holds(self, cell: Cell) -> bool:
        return self.left <= cell[0] <= self.right and self.top <= cell[1] <= self.bottom

    def covers(self, other: "Box") -> bool:
        return self.holds((other.left, other.top)) and self.holds((other.right, other.bottom))

    def shifted(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))

    def overlap(self, other: "Box") -> "Box | None":
        box = Box(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return box if box.width > 0 and box.height > 0 else None


def line(start: Cell, end: Cell) -> Iterator[Cell]:
    """The cells from start to end, each touching the last."""
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    steps = max(abs(dx), abs(dy))
    yield start
    for i in range(1, steps + 1):
        yield x + (2 * dx * i + steps) // (2 * steps), y + (2 * dy * i + steps) // (2 * steps)
