"""Live cells on the canvas, in the look that the user chose."""

from collections.abc import Sequence
from itertools import chain

from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.render.camera import CLOSEST, Camera, slot_codes
from sparselife.render.look import Look, Theme
from sparselife.ui.viewport.canvas import Canvas, Style, painted
from sparselife.ui.viewport.painting import paint
from sparselife.ui.viewport.themes import CellAges

_IS_LIT = b"\0" + b"\1" * 255
_AGE_STYLES = Style.YOUNG, Style.NEWBORN
_TRAIL, _FAR_TRAIL = ("░░", ".."), ("·", ",")  # in UTF-8, and in ASCII


def draw_trail(canvas: Canvas, camera: Camera, board: Board, look: Look, ages: CellAges) -> None:
    """This goes first in every frame: it also lets the ages see the board."""
    if look.theme is not Theme.PLAIN:
        ages.see(board, camera, look.theme)
    if look.theme is Theme.TRAILS:
        mark = (_TRAIL if camera.zoom == CLOSEST else _FAR_TRAIL)[not canvas.unicode]
        draw_dots(canvas, camera, ages.trail, Style.TRAIL, mark)


def draw_cells(canvas: Canvas, camera: Camera, board: Board, look: Look, ages: CellAges) -> None:
    by_age = (ages.young, ages.newborn) if look.theme is Theme.AGE else ()
    if board.rule.states > 2:
        paint(canvas, camera, board.cells, board.rule)
        for dots, style in zip(by_age, _AGE_STYLES, strict=False):
            for row, codes in enumerate(_codes(camera, dots)):
                canvas.restyle_where(row, _levels(camera, [codes]), style)
        return
    canvas.palette = [look.colour] * 2 if look.colour else ()
    old = painted(1) if look.colour and canvas.colours else Style.PLAIN
    layers = [camera.dots(board.cells), *by_age]
    _draw_layers(canvas, camera, layers, (old, *_AGE_STYLES), _mark(canvas, camera, look))


def _mark(canvas: Canvas, camera: Camera, look: Look) -> str:
    """For one slot. Empty if the user's does not fit there, or the terminal lacks it."""
    glyphs, width = canvas.glyphs(look.mark), camera.packing.characters
    if len(glyphs) > width or not (canvas.unicode or look.mark.isascii()):
        return ""
    return (glyphs * width)[:width]


def draw_dots(canvas: Canvas, camera: Camera, dots: Cells, style: int, mark: str = "") -> None:
    """With a mark in place of the dots' own glyphs, if one is given."""
    _draw_layers(canvas, camera, [dots], [style], mark)


def _draw_layers(
    canvas: Canvas, camera: Camera, layers: list[Cells], styles: Sequence[int], mark: str
) -> None:
    """The first has all the dots. Each further one is a part of the last, in the next style."""
    packing = camera.packing
    if mark:
        marks = (" " * len(mark), *[mark] * 255)
        packing = packing._replace(glyphs=marks, ascii_glyphs=marks)
    for row, codes in enumerate(zip(*(_codes(camera, each) for each in layers), strict=True)):
        if any(codes[0]):
            canvas.overlay(
                row, packing.text(codes[0], canvas.unicode), _levels(camera, codes), styles
            )


def _codes(camera: Camera, dots: Cells) -> list[bytes]:
    return slot_codes(dots, camera.view, camera.packing)


def _levels(camera: Camera, layers: Sequence[bytes]) -> bytes:
    """For each character of a row, the number of layers that are lit there."""
    total = sum(int.from_bytes(codes.translate(_IS_LIT), "little") for codes in layers)
    levels = total.to_bytes(len(layers[0]), "little")
    return levels if camera.zoom != CLOSEST else bytes(chain(*zip(levels, levels, strict=True)))
