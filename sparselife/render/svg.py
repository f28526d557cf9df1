"""A board as a vector picture, in which a cell is one unit."""

import re
from collections.abc import Iterator
from html import escape

from sparselife.formats import limits
from sparselife.model.board import Board
from sparselife.model.cells import bytemap
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Colour
from sparselife.render import framing
from sparselife.render.framing import PictureOptions

_MOST_CELLS = 2_000_000  # live ones; browsers stall long before a file's limit
_RUN = re.compile(rb"([^\0])\1*")
_NOT_XML = re.compile("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def lines(board: Board, options: PictureOptions) -> list[str]:
    box = framing.shown_box(board, board.cells.bounds, options)
    scale, palette = (
        framing.checked_scale(board, box, options),
        framing.palette(board.rule, options),
    )
    cells, width, height, notes = board.cells.cropped(box), box.width, box.height, board.notes
    limits.check_listable(cells, "an SVG", _MOST_CELLS)

    outlines: dict[int, list[str]] = {}  # by state
    for y, row in enumerate(bytemap.rows(cells, box)):
        for run in _RUN.finditer(row):
            length = len(run[0])
            outlines.setdefault(run[0][0], []).append(f"M{run.start()} {y}h{length}v1h-{length}z")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale}" '
        f'height="{height * scale}" viewBox="0 0 {width} {height}">',
        *_element("title", notes.name),
        *_element("desc", "\n".join(filter(None, (notes.author, *notes.comments)))),
        f'<rect width="{width}" height="{height}" fill="{_css(palette.states[0])}"/>',
        *(
            f'<path fill="{_css(palette.states[state])}" d="{"".join(outline)}"/>'
            for state, outline in sorted(outlines.items())
        ),
        *([_grid(box, scale, palette.grid)] if scale >= framing.LEAST_SCALE_WITH_GRID else []),
        "</svg>",
    ]
    return [part + "\n" for part in parts]


def _element(tag: str, text: str) -> Iterator[str]:
    if text:
        yield f"<{tag}>{escape(_NOT_XML.sub('?', text))}</{tag}>"


def _grid(box: Box, scale: int, colour: Colour) -> str:
    across = (f"M0 {y}h{box.width}" for y in range(box.height + 1))
    down = (f"M{x} 0v{box.height}" for x in range(box.width + 1))
    stroke = f'stroke="{_css(colour)}" stroke-width="{framing.line_width(scale) / scale:.3g}"'
    return f'<path fill="none" {stroke} d="{"".join([*across, *down])}"/>'


def _css(colour: Colour) -> str:
    return "#" + bytes(colour).hex()
