"""Cells in many states as characters. Where a character covers several, the lowest state shows."""

from collections.abc import Iterator
from typing import NamedTuple

from sparselife.model.cells import EMPTY, Cells, bytemap, layered
from sparselife.model.cells.states import by_state, in_state
from sparselife.model.geometry import Box
from sparselife.render.camera import Camera
from sparselife.render.glyphs import HALF, WIDE, slot_codes

_MOST_PLANES = 4  # that are told apart from afar: the highest, so that like states go together

# So that states can be told apart without colour: in UTF-8, and in ASCII.
_WIDE_SHAPES = (("  ", "██", "▞▞", "░░"), ("  ", "##", "++", "--"))
# The upper cell is empty, in state 1 or in another; and three times that for the lower one.
_HALF_SHAPES = (" ▀⠛▄█▙⣤▛⣿", " \"'o8i.!:")

_LESS_ONE, _PLUS_ONE = (bytes((n + change) % 256 for n in range(256)) for change in (-1, 1))


class Row(NamedTuple):
    text: str
    inks: bytes  # for each character, the state whose colour it has
    papers: bytes  # and that of its background


def state_rows(camera: Camera, cells: Cells, unicode: bool, has_shapes: bool) -> Iterator[Row]:
    dots, packing = _dots(camera, cells), camera.packing
    rows = bytemap.rows(dots, camera.view)
    if packing == WIDE:
        yield from (_wide(row, unicode, has_shapes) for row in rows)
        return
    for line, codes in enumerate(slot_codes(dots, camera.view, packing)):
        group = rows[line * packing.down :][: packing.down]
        if packing == HALF and unicode and not has_shapes:
            yield _two_colours(codes, *group)
            continue
        parts = (
            r[x :: packing.across].translate(_LESS_ONE)
            for r in group
            for x in range(packing.across)
        )
        lowest = bytes(map(min, *parts)).translate(_PLUS_ONE)
        if packing == HALF and has_shapes:
            shapes = _HALF_SHAPES[not unicode]
            text = "".join(shapes[min(a, 2) + 3 * min(b, 2)] for a, b in zip(*group, strict=True))
        else:
            text = packing.text(codes, unicode)
        yield Row(text, lowest, bytes(len(lowest)))


def shape_of_state(state: int, unicode: bool, has_shapes: bool) -> str:
    """At the closest zoom."""
    shapes = _WIDE_SHAPES[not unicode]
    if not has_shapes or state < len(shapes):
        return shapes[state if has_shapes else bool(state)]
    return f"{state % 100:02}"


def _wide(states: bytes, unicode: bool, has_shapes: bool) -> Row:
    shapes = {state: shape_of_state(state, unicode, has_shapes) for state in set(states)}
    inks = bytearray(2 * len(states))
    inks[0::2] = inks[1::2] = states
    return Row(states.decode("latin-1").translate(shapes), bytes(inks), bytes(len(inks)))


def _two_colours(codes: bytes, upper: bytes, lower: bytes) -> Row:
    """Two cells that differ are the upper one's half-block, on the lower one's colour."""
    papers = bytes(b if a and a != b else 0 for a, b in zip(upper, lower, strict=True))
    shown = bytes(1 if paper else code for code, paper in zip(codes, papers, strict=True))
    inks = bytes(a or b for a, b in zip(upper, lower, strict=True))
    return Row(HALF.text(shown, True), inks, papers)


def _dots(camera: Camera, cells: Cells) -> Cells:
    if camera.scale == 0:
        return camera.dots(cells)
    cells = cells.cropped(Box(*(edge << camera.scale for edge in camera.view.grown(2))))
    kept = cells.planes[-_MOST_PLANES:]
    coarse = layered(cells.occupied, [*[EMPTY] * (len(cells.planes) - len(kept)), *kept])
    dots = EMPTY
    for state, part in reversed(by_state(coarse).items()):
        dots |= in_state(camera.dots(part), state)
    return dots
