"""Cells, boxes and motions. x grows to the right and y downwards."""

from collections.abc import Callable, Collection, Iterator
from itertools import product
from math import gcd
from typing import NamedTuple

Cell = tuple[int, int]
Wrap = Callable[[Cell], Cell | None]  # gives the cell of a world that a position stands for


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
    """Yield the cells from start to end, each touching the last."""
    (x, y), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])
    steps = max(abs(dx), abs(dy))
    yield start
    for i in range(1, steps + 1):
        yield x + (2 * dx * i + steps) // (2 * steps), y + (2 * dy * i + steps) // (2 * steps)


def flood(start: Cell, area: set[Cell], reach: int, wrap: Wrap | None) -> list[tuple[Cell, Cell]]:
    """Take all that is connected to one cell out of an area, and return it.

    Each cell comes after its position as if no edge had wrapped on the way there.
    """
    steps, found = list(product(range(-reach, reach + 1), repeat=2)), [(start, start)]
    stack = [start]
    area.remove(start)
    while stack:
        x, y = stack.pop()
        near = [(x + dx, y + dy) for dx, dy in steps]
        wraps = wrap and (wrap(near[0]) != near[0] or wrap(near[-1]) != near[-1])
        for position, cell in zip(near, map(wrap, near) if wrap and wraps else near, strict=True):
            if cell in area:
                area.remove(cell)
                found.append((position, cell))
                stack.append(position)
    return found


class Motion(NamedTuple):
    """How a pattern repeats: after this period, it is back in its shape and has moved so far."""

    period: int
    dx: int = 0
    dy: int = 0

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)

    @property
    def kind(self) -> str:
        return "spaceship" if self.moves else "still life" if self.period == 1 else "oscillator"

    @property
    def heading(self) -> str:
        """The way that it goes, such as "south-east"; empty if it stays."""
        ways = ["north" * (self.dy < 0) + "south" * (self.dy > 0)]
        ways += ["west" * (self.dx < 0) + "east" * (self.dx > 0)]
        return "-".join(filter(None, ways))

    @property
    def velocity(self) -> "Motion":
        """The same motion in lowest terms."""
        return Motion(*(each // gcd(*self) for each in self))

    @property
    def primes(self) -> list[int]:
        """The primes that divide the period, dx and dy.

        A pattern that repeats sooner also repeats after the period divided by one of these.
        """
        factors = [n for n in range(2, gcd(*self) + 1) if gcd(*self) % n == 0]
        return [n for n in factors if not any(n % other == 0 for other in factors if other < n)]

    @property
    def speed(self) -> str | None:
        """The speed in words, such as "c/4 diagonal"; None if it does not move."""
        period, *move = self.velocity
        far, near = sorted(map(abs, move), reverse=True)
        fraction = "c" if period == 1 else f"c/{period}"
        if near not in (0, far):
            return f"({far},{near}){fraction} oblique"
        direction = "diagonal" if near else "orthogonal"
        return f"{far if far > 1 else ''}{fraction} {direction}" if far else None
