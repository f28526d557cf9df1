"""Cells in many states on the canvas: in the rule's colours, and in shapes where those are few."""

import re
from array import array

from sparselife.model.cells import Cells
from sparselife.model.rules.rule import Rule
from sparselife.render.camera import Camera, Spot
from sparselife.render.look import colours_of, legible
from sparselife.render.text import shape_of_state, state_rows
from sparselife.ui.viewport.canvas import Canvas, Style, painted

_LIT = re.compile(rb"[^\0]+")
_ENOUGH_COLOURS = 256  # to tell any rule's states apart


def paint(canvas: Canvas, camera: Camera, cells: Cells, rule: Rule, corner: Spot = (0, 0)) -> None:
    canvas.palette = list(map(legible, colours_of(rule)))
    style = painted if canvas.colours else _without_colour
    rows = state_rows(camera, cells, canvas.unicode, canvas.colours < _ENOUGH_COLOURS)
    for row, (text, inks, papers) in enumerate(rows, corner[1]):
        for run in _LIT.finditer(inks):
            start, end = run.span()
            styles = array("I", map(style, run[0], papers[start:end]))
            canvas.put_each(corner[0] + start, row, text[start:end], styles)


def paint_sample(canvas: Canvas, spot: Spot, state: int) -> None:
    """One cell, as the board shows it at the closest zoom."""
    shape = shape_of_state(state, canvas.unicode, canvas.colours < _ENOUGH_COLOURS)
    canvas.put(*spot, shape, (painted if canvas.colours else _without_colour)(state, 0))


def _without_colour(ink: int, paper: int) -> int:
    return (Style.STRONG, Style.PLAIN, Style.FAINT)[min(ink, 3) - 1]
