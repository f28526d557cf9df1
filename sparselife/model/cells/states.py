"""Cells in several states, as planes of bits. Each plane is a tree like any other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from itertools import zip_longest

from sparselife.model.cells.cellset import EMPTY, Cells
from sparselife.model.geometry import Box, Cell


class StateCells(Cells):
    """As a set, the cells that are not in state 0. Plane k has bit k of their states less one."""

    def __init__(self, occupied: Cells, planes: tuple[Cells, ...]) -> None:
        super().__init__(occupied.root, occupied.level, occupied.left, occupied.top)
        self._occupied, self.planes = occupied, planes

    @property
    def occupied(self) -> Cells:
        return self._occupied

    def states(self) -> dict[Cell, int]:
        states = self.occupied.states()
        for bit, plane in enumerate(self.planes):
            for cell in plane:
                states[cell] += 1 << bit
        return states

    def _each(self, change: Callable[[Cells], Cells]) -> Cells:
        return layered(change(self.occupied), map(change, self.planes))

    def shifted(self, dx: int, dy: int) -> Cells:
        return self._each(lambda plane: plane.shifted(dx, dy))

    def cropped(self, box: Box) -> Cells:
        return self._each(lambda plane: plane.cropped(box))

    def aligned(self, box: Box) -> Cells:
        return self._each(lambda plane: plane.aligned(box))

    def mirrored(self) -> Cells:
        return self._each(Cells.mirrored)

    def transposed(self) -> Cells:
        return self._each(Cells.transposed)

    def flipped(self) -> Cells:
        return self._each(Cells.flipped)

    def __or__(self, other: Cells) -> Cells:
        return _painted(self, other)

    def __ror__(self, other: Cells) -> Cells:
        return _painted(other, self)

    def __and__(self, other: Cells) -> Cells:
        return self._each(lambda plane: plane & other.occupied)

    def __sub__(self, other: Cells) -> Cells:
        return self._each(lambda plane: plane - other.occupied)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Cells):
            return NotImplemented
        return self.occupied == other.occupied and self.planes == other.planes

    __hash__ = Cells.__hash__

    def __reduce__(self) -> tuple[object, ...]:
        return StateCells, (self.occupied, self.planes)

    def __repr__(self) -> str:
        return f"Cells.in_states({self.states()})" if self.population < 200 else super().__repr__()


def layered(occupied: Cells, planes: Iterable[Cells]) -> Cells:
    """Cells that are all in state 1 come out plain, so that equal cells have equal planes."""
    kept = list(planes)
    while kept and not kept[-1]:
        kept.pop()
    return StateCells(occupied, tuple(kept)) if kept else occupied


def _painted(under: Cells, over: Cells) -> Cells:
    """Where both have a cell, the state is that of the one on top."""
    pairs = zip_longest(under.planes, over.planes, fillvalue=EMPTY)
    return layered(under.occupied | over.occupied, (a - over.occupied | b for a, b in pairs))


def from_mapping(states: Mapping[Cell, int]) -> Cells:
    bits = range((max(states.values()) - 1).bit_length())
    planes = (Cells.of(cell for cell, n in states.items() if n - 1 >> bit & 1) for bit in bits)
    return layered(Cells.of(states), planes)


def in_state(cells: Cells, state: int) -> Cells:
    """All of them in one state, which is not 0."""
    bits = range((state - 1).bit_length())
    return layered(cells.occupied, (cells.occupied if state - 1 >> k & 1 else EMPTY for k in bits))


def in_state_one(cells: Cells) -> Cells:
    ones = cells.occupied
    for plane in cells.planes:
        ones -= plane
    return ones


def by_state(cells: Cells) -> dict[int, Cells]:
    """The states that occur, from the lowest, each with its cells."""
    found = {1: cells.occupied} if cells else {}
    for bit, plane in enumerate(cells.planes):
        higher = {state + (1 << bit): part & plane for state, part in found.items()}
        lower = {state: part - plane for state, part in found.items()}
        found = {state: part for state, part in (lower | higher).items() if part}
    return found


def from_state_up(cells: Cells, state: int) -> Cells:
    """Those in this state or a higher one."""
    found = cells.occupied
    for bit in range(max(len(cells.planes), (state - 1).bit_length())):
        plane = cells.planes[bit] if bit < len(cells.planes) else EMPTY
        found = found & plane if state - 1 >> bit & 1 else found | plane
    return found
