"""Larger than Life and its kin: rules that count the live cells of a wide neighbourhood."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import groupby, product
from typing import NamedTuple

from sparselife.model.geometry import Box
from sparselife.model.rules import Neighbour, Rectangle, Rule
from sparselife.model.transform import HEXAGON_SYMMETRIES, SQUARE_SYMMETRIES, Transform

Counts = tuple[tuple[int, int], ...]  # runs, each from its least to its most; rising, and apart


class Shape(NamedTuple):
    range: int
    rectangles: list[Rectangle]  # with the cell itself, wherever that makes them fewer
    centre_weight: int  # what a live cell adds to its own tally, which the notation leaves out

    @property
    def total(self) -> int:
        return sum(box.area * weight for box, weight in self.rectangles)

    @property
    def highest(self) -> int:
        """The highest tally, which is not the total if some weights are negative."""
        return sum(box.area * weight for box, weight in self.rectangles if weight > 0)


class RangeRule(Rule):
    """A rule whose births and survivals are ranges of the tally over a wide neighbourhood."""

    def __init__(
        self, name: str, states: int, shape: Shape, birth: Counts, survival: Counts
    ) -> None:
        super().__init__(name, states)
        self.shape, self.birth, self.survival = shape, birth, survival
        self.range, self.rectangles = shape.range, shape.rectangles

    @property
    def neighbourhood(self) -> Iterator[Neighbour]:
        for box, weight in self.rectangles:
            xs, ys = range(box.left, box.right + 1), range(box.top, box.bottom + 1)
            yield from product(xs, ys, [weight])

    def next_state(self, state: int, tally: int) -> int:
        counts = self.survival if state else self.birth
        return self.decayed(state, any(least <= tally <= most for least, most in counts))

    @cached_property
    def symmetries(self) -> tuple[Transform, ...]:
        weights = {(dx, dy): weight for dx, dy, weight in self.neighbourhood}

        def keeps(transform: Transform) -> bool:
            return transform.with_states(weights) == weights

        return max(
            (tuple(filter(keeps, each)) for each in (SQUARE_SYMMETRIES, HEXAGON_SYMMETRIES)),
            key=len,
        )

    def inverted(self, before: bool, after: bool) -> "RangeRule":
        both, total = [self.birth, self.survival], self.shape.total
        if before:
            both = [
                merged((total - most, total - least) for least, most in each) for each in both[::-1]
            ]
        if after:
            both = [_gaps(each, total) for each in both]
        return RangeRule(self.name, 2, self.shape, both[0], both[1])

    @property
    def key(self) -> str:
        return f"{self.name} {self.birth}"


def rectangles_of(weight_at: Callable[[int, int], int], reach: int) -> list[Rectangle]:
    """Cover the weights with rectangles: equal runs along each row, joined with those below."""
    found: list[Rectangle] = []
    above: dict[tuple[int, int, int], int] = {}  # each run of the last row, with its top
    for y in range(-reach, reach + 2):
        runs, x = {}, -reach
        row = (weight_at(x, y) for x in range(-reach, reach + 1)) if y <= reach else ()
        for weight, cells in groupby(row):
            left, x = x, x + len(list(cells))
            if weight:
                runs[left, x - 1, int(weight)] = above.pop((left, x - 1, weight), y)
        found += [(Box(left, top, right, y - 1), n) for (left, right, n), top in above.items()]
        above = runs
    return found


def merged(runs: Iterable[tuple[int, int]]) -> Counts:
    found: list[tuple[int, int]] = []
    for least, most in sorted(runs):
        if found and least <= found[-1][1] + 1:
            least, most = found[-1][0], max(most, found.pop()[1])
        found.append((least, most))
    return tuple(found)


def edges_of(counts: Counts) -> list[int]:
    """Return the counts' edges. A tally is among the counts if it reaches an odd number."""
    return [edge for least, most in counts for edge in (least, most + 1)]


def _gaps(counts: Counts, total: int) -> Counts:
    edges = [0, *edges_of(counts), total + 1]
    return tuple((a, b - 1) for a, b in zip(edges[0::2], edges[1::2], strict=True) if a < b)
