"""The sixteen ways in which a pattern on the square grid can be symmetric, and soups' strips."""

from collections.abc import Callable, Set
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.model.cells import Cells
from sparselife.model.cells.bitmap import from_runs
from sparselife.model.geometry import Box
from sparselife.model.transform import (
    DIAGONAL_FLIPS,
    FLIPS,
    IDENTITY,
    ROTATIONS,
    SQUARE_SYMMETRIES,
    TRANSPOSE,
    Transform,
)
from sparselife.support.text import quoted


class Group(NamedTuple):
    """The rotations and reflections of a symmetry."""

    sign: str  # Dean Hickerson's
    turns: tuple[Transform, ...]
    # Given a row, the ends of its stretch of the part that decides all the rest. All are in half
    # cells from the centre; an end is None if it is the box's own.
    stretch: Callable[[int], tuple[int | None, int | None]]
    fills_lower_half: bool = False


_HALF_TURN = IDENTITY, ROTATIONS[180]
_NONE = Group("n", (IDENTITY,), lambda v: (None, None), True)
_C2 = Group(".", _HALF_TURN, lambda v: (None, None if v else 0))
_C4 = Group("r", tuple(ROTATIONS.values()), lambda v: (None if v else 0, 0))
_D2 = Group("-", (IDENTITY, FLIPS["y"]), lambda v: (None, None))
_D2_DIAGONAL = Group("/", (IDENTITY, TRANSPOSE), lambda v: (v, None), True)
_D4 = Group("+", (*_HALF_TURN, *FLIPS.values()), lambda v: (None, 0))
_D4_DIAGONAL = Group("x", (*_HALF_TURN, *DIAGONAL_FLIPS), lambda v: (v, -v))
_D8 = Group("*", SQUARE_SYMMETRIES, lambda v: (v, 0))


class Symmetry(NamedTuple):
    """A group, and whether its centre lies on a cell, an edge or a corner."""

    name: str  # Catagolue's
    group: Group = _NONE
    even_width: bool | None = None  # None if it may be either
    even_height: bool | None = None
    shape: tuple[int, int] | None = None  # width and height, of the soups that are strips

    @property
    def mark(self) -> str:
        """Hickerson's name for it: c, e and k are a centre on a cell, an edge and a corner."""
        sides = [each for each in (self.even_width, self.even_height) if each is not None]
        return self.group.sign + "cek"[sum(sides)] * bool(sides)

    def orientations(self) -> list[tuple[frozenset[Transform], "Symmetry"]]:
        """Return each way that it can lie: the transforms, and itself with those parities."""
        sideways = self._replace(even_width=self.even_height, even_height=self.even_width)
        # Transposing lays an upright mirror flat, and flipping moves one to the other diagonal.
        return [
            (frozenset(view.then(each).then(view) for each in self.group.turns), parities)
            for view, parities in ((IDENTITY, self), (TRANSPOSE, sideways), (FLIPS["x"], self))
        ]


SYMMETRIES = {
    each.name: each
    for each in (
        Symmetry("C1"),
        Symmetry("C2_1", _C2, False, False),
        Symmetry("C2_2", _C2, True, False),
        Symmetry("C2_4", _C2, True, True),
        Symmetry("C4_1", _C4, False, False),
        Symmetry("C4_4", _C4, True, True),
        Symmetry("D2_+1", _D2, None, False),
        Symmetry("D2_+2", _D2, None, True),
        Symmetry("D2_x", _D2_DIAGONAL),
        Symmetry("D4_+1", _D4, False, False),
        Symmetry("D4_+2", _D4, True, False),
        Symmetry("D4_+4", _D4, True, True),
        Symmetry("D4_x1", _D4_DIAGONAL, False, False),
        Symmetry("D4_x4", _D4_DIAGONAL, True, True),
        Symmetry("D8_1", _D8, False, False),
        Symmetry("D8_4", _D8, True, True),
        *(Symmetry(f"{rows}x{256 // rows}", shape=(256 // rows, rows)) for rows in (8, 4, 2, 1)),
    )
}
C1 = SYMMETRIES["C1"]


def symmetry_named(name: str) -> Symmetry:
    known = {key.lower(): each for key, each in SYMMETRIES.items()}
    if name.lower() not in known:
        raise LifeError(f"{quoted(name)} is not a symmetry; choose from {', '.join(SYMMETRIES)}")
    return known[name.lower()]


def symmetry_of(keeping: Set[Transform], box: Box) -> Symmetry:
    """Return the symmetry of a pattern in this box, which just these transforms keep."""
    return next(
        each
        for each in SYMMETRIES.values()
        for transforms, lying in each.orientations()
        if transforms == keeping
        and lying.even_width != box.width % 2
        and lying.even_height != box.height % 2
    )


def with_images(cells: Cells, box: Box, group: Group) -> Cells:
    """Return the cells together with their images about the middle of a box."""
    whole = cells
    for transform in group.turns[1:]:
        image = Box.around(transform.each([box[:2], box[2:]]))
        whole |= transform.of(cells).shifted(box.left - image.left, box.top - image.top)
    return whole


def fitted(box: Box, symmetry: Symmetry) -> Box:
    """Return the largest box in the middle of this one that can have the symmetry."""
    width, height = box.width, box.height
    if any(transform.xy for transform in symmetry.group.turns):
        width = height = min(width, height)
    width -= symmetry.even_width is bool(width % 2)
    height -= symmetry.even_height is bool(height % 2)
    if not (width and height):
        raise LifeError(f"{box.width}x{box.height} is too small for the symmetry {symmetry.name}")
    return Box.centred_on(box.middle, width, height)


def made_symmetric(noise: Cells, box: Box, symmetry: Symmetry) -> Cells:
    """Return one part of the noise copied over the rest of the box, which keeps the density."""
    group, runs = symmetry.group, []
    for y in range(box.height if group.fills_lower_half else (box.height + 1) // 2):
        first, last = group.stretch(2 * y + 1 - box.height)
        start = 0 if first is None else (first + box.width) // 2
        end = box.width if last is None else (last + box.width + 1) // 2
        runs.append((start, end, y))
    return with_images(noise & from_runs(runs).shifted(box.left, box.top), box, group)
