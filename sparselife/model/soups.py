"""Catagolue's soups, in its twenty symmetries; and noise that has one of them."""

from collections.abc import Callable
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.model.cells import Cells, bitmap, block
from sparselife.model.cells.runs import from_runs
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Rule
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

_SIDE = 16
_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
_UPPER = Cells.of((x, y) for x in range(_SIDE) for y in range(x + 1))


class Group(NamedTuple):
    turns: tuple[Transform, ...]
    # Given a row, the ends of its stretch of the part that decides all the rest. All are in half
    # cells from the centre; an end is None if it is the box's own.
    stretch: Callable[[int], tuple[int | None, int | None]]
    fills_lower_half: bool = False


_HALF_TURN = IDENTITY, ROTATIONS[180]
_NONE = Group((IDENTITY,), lambda v: (None, None), True)
_C2 = Group(_HALF_TURN, lambda v: (None, None if v else 0))
_C4 = Group(tuple(ROTATIONS.values()), lambda v: (None if v else 0, 0))
_D2 = Group((IDENTITY, FLIPS["y"]), lambda v: (None, None))
_D2_DIAGONAL = Group((IDENTITY, TRANSPOSE), lambda v: (v, None), True)
_D4 = Group((*_HALF_TURN, *FLIPS.values()), lambda v: (None, 0))
_D4_DIAGONAL = Group((*_HALF_TURN, *DIAGONAL_FLIPS), lambda v: (v, -v))
_D8 = Group(SQUARE_SYMMETRIES, lambda v: (v, 0))


class Symmetry(NamedTuple):
    name: str
    group: Group = _NONE
    even_width: bool | None = None  # None if it may be either
    even_height: bool | None = None
    shape: tuple[int, int] | None = None  # width and height, of the soups that are strips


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


def source_of(text: str, symmetry: Symmetry) -> str:
    return f"soup:{text}" if symmetry is C1 else f"soup-{symmetry.name}:{text}"


def soup(text: str, symmetry: Symmetry = C1) -> Cells:
    """Its bits are the SHA-256 of the text, in reading order, high bit first."""
    import hashlib

    bits = hashlib.sha256(text.encode(errors="surrogateescape")).digest().translate(_MIRRORED_BYTES)
    if symmetry.shape:
        width, height = symmetry.shape
        return bitmap.unpack(bits, width // 8, Box.at(0, 0, width, height))
    rows = bytearray(2 * len(bits))
    rows[0::4], rows[1::4] = bits[0::2], bits[1::2]  # a block's rows are four bytes
    square = Cells(int.from_bytes(rows, "little"), block.LEVEL)
    return square if symmetry is C1 else _with_images(_quarters(square, text, symmetry), symmetry)


def mirrors(rule: Rule) -> bool:
    """Whether the rule's soups are `mirrored`: only where that changes what becomes of them."""
    return FLIPS["x"] not in rule.symmetries


def mirrored(cells: Cells) -> Cells:
    """A soup as lifelib runs it for Catagolue, which is with the high bit on the right."""
    return FLIPS["x"].of(cells)


def _quarters(square: Cells, text: str, symmetry: Symmetry) -> Cells:
    """What is copied round the corner at the origin."""
    if symmetry.name == "C2_2" and not text.startswith("l_"):
        return square.transposed()
    if TRANSPOSE not in symmetry.group.turns:
        return square
    if symmetry.group is not _D4_DIAGONAL:
        return square & _UPPER
    lower = (square & _UPPER.transposed()).mirrored().shifted(-bool(symmetry.even_width), 0)
    return square & _UPPER | lower


def _with_images(cells: Cells, symmetry: Symmetry) -> Cells:
    """About the origin; or half a cell before it, along an even side."""
    dx, dy = bool(symmetry.even_width), bool(symmetry.even_height)
    return _copied(cells, Box(-dx, -dy, 0, 0), symmetry.group)


def _copied(cells: Cells, box: Box, group: Group) -> Cells:
    """With their images about the middle of a box."""
    whole = cells
    for turn in group.turns[1:]:
        turned = Box.around(turn.each([box[:2], box[2:]]))
        whole |= turn.of(cells).shifted(box.left - turned.left, box.top - turned.top)
    return whole


def fitted(box: Box, symmetry: Symmetry) -> Box:
    """The largest box in the middle of this one that can have the symmetry."""
    width, height = box.width, box.height
    if any(turn.xy for turn in symmetry.group.turns):
        width = height = min(width, height)
    width -= symmetry.even_width is bool(width % 2)
    height -= symmetry.even_height is bool(height % 2)
    if not (width and height):
        raise LifeError(f"{box.width}x{box.height} is too small for the symmetry {symmetry.name}")
    return Box.centred_on(box.middle, width, height)


def made_symmetric(noise: Cells, box: Box, symmetry: Symmetry) -> Cells:
    """One part of the box is kept and copied over the rest, so that the density stays."""
    group, runs = symmetry.group, []
    for y in range(box.height if group.fills_lower_half else (box.height + 1) // 2):
        first, last = group.stretch(2 * y + 1 - box.height)
        start = 0 if first is None else (first + box.width) // 2
        end = box.width if last is None else (last + box.width + 1) // 2
        runs.append((start, end, y))
    return _copied(noise & from_runs(runs).shifted(box.left, box.top), box, group)
