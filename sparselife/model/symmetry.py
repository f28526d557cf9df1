"""The sixteen ways in which a pattern on the square grid can be symmetric."""

from collections.abc import Set
from typing import NamedTuple

from sparselife.model.geometry import Box
from sparselife.model.transform import DIAGONAL_FLIPS, FLIPS, ROTATIONS, Transform


class SymmetryClass(NamedTuple):
    name: str  # Catagolue's, as for soups
    mark: str  # Dean Hickerson's: c, e and k are a centre on a cell, an edge and a corner


_DIAGONALS = frozenset(DIAGONAL_FLIPS)

# By how many of the box's sides are even.
_CENTRED = {
    "*": ("D8_1", None, "D8_4"),
    "r": ("C4_1", None, "C4_4"),
    "+": ("D4_+1", "D4_+2", "D4_+4"),
    "x": ("D4_x1", None, "D4_x4"),
    ".": ("C2_1", "C2_2", "C2_4"),
    "-": ("D2_+1", "D2_+2"),
}


def symmetry_of(keeping: Set[Transform], box: Box) -> SymmetryClass:
    """Of a pattern in this box, which these turns and reflections leave as it is."""
    mirrors = [axis for axis, flip in FLIPS.items() if flip in keeping]
    sides = {"x": box.width, "y": box.height}
    if ROTATIONS[90] in keeping:
        sign = "*" if mirrors else "r"
    elif ROTATIONS[180] in keeping:
        sign = "+" if mirrors else "x" if keeping & _DIAGONALS else "."
    elif mirrors:
        sign, sides = "-", {axis: sides[axis] for axis in mirrors}
    else:
        return SymmetryClass("D2_x", "/") if keeping & _DIAGONALS else SymmetryClass("C1", "n")
    even = sum(side % 2 == 0 for side in sides.values())
    return SymmetryClass(str(_CENTRED[sign][even]), sign + "cek"[even])
