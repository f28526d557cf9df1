"""Live cells on the canvas, in the look that the user chose."""

import re
from collections.abc import Iterator

from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.render.camera import CLOSEST, Camera
from sparselife.render.glyphs import slot_codes
from sparselife.render.look import Look, Theme
from sparselife.viewport.canvas import Canvas, Style, painted
from sparselife.viewport.painting import paint
from sparselife.viewport.themes import CellAges

_LIT = re.compile(rb"[^\0]+")
_TRAIL, _FAR_TRAIL = ("░░", ".."), ("·", ",")  # in UTF-8, and in ASCII


def draw_trail(canvas: Canvas, camera: Camera, board: Board, look: Look, ages: CellAges) -> None:
    """This goes first in every frame: it also lets the ages see the board."""
    if look.theme is not Theme.PLAIN:
        ages.see(board, camera, look.theme)
    if look.theme is Theme.TRAILS:
        mark = (_TRAIL if camera.zoom == CLOSEST else _FAR_TRAIL)[not canvas.unicode]
        draw_dots(canvas, camera, ages.trail, Style.TRAIL, mark)


def draw_cells(canvas: Canvas, camera: Camera, board: Board, look: Look, ages: CellAges) -> None:
    if board.rule.states > 2:
        paint(canvas, camera, board.cells, board.rule)
    else:
        canvas.palette = [look.colour] * 2 if look.colour else ()
        style = painted(1) if look.colour and canvas.colours else Style.PLAIN
        draw_dots(canvas, camera, camera.dots(board.cells), style, _mark(canvas, camera, look))
    if look.theme is Theme.AGE:
        for dots, style in ((ages.young, Style.YOUNG), (ages.newborn, Style.NEWBORN)):
            for column, row, codes in _lit_runs(camera, dots):
                canvas.restyle(column, row, len(codes) * camera.packing.characters, style)


def _mark(canvas: Canvas, camera: Camera, look: Look) -> str:
    """For one slot. Empty if the user's does not fit there, or the terminal lacks it."""
    glyphs, width = canvas.glyphs(look.mark), camera.packing.characters
    if len(glyphs) > width or not (canvas.unicode or look.mark.isascii()):
        return ""
    return (glyphs * width)[:width]


def draw_dots(canvas: Canvas, camera: Camera, dots: Cells, style: int, mark: str = "") -> None:
    """With a mark in place of the dots' own glyphs, if one is given."""
    for column, row, codes in _lit_runs(camera, dots):
        text = mark * len(codes) or camera.packing.text(codes, canvas.unicode)
        canvas.put(column, row, text, style)


def _lit_runs(camera: Camera, dots: Cells) -> Iterator[tuple[int, int, bytes]]:
    for row, codes in enumerate(slot_codes(dots, camera.view, camera.packing) if dots else ()):
        for run in _LIT.finditer(codes):
            yield run.start() * camera.packing.characters, row, run[0]
