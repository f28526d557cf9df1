"""What every kind of picture shares: its options, its part of the world, its size and colours."""

from typing import NamedTuple

from sparselife.errors import LifeError, Remedy, save_as
from sparselife.formats import limits
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Colour, Rule
from sparselife.render.colours import brightness, colours_of, mixed

LEAST_SCALE_WITH_GRID = 4
_MOST_PIXELS = 8192 * 8192  # of one picture
_MOST_GIF_PIXELS = 400_000_000  # Pillow holds every frame until the end
_LONGEST_SIDE = 65_535  # GIF's own limit
_USUAL_SIDE = 960  # pixels: half of a slide's width
_MARGIN = 2

_PAPER, _GRID, _INK, _NEWBORN = (252, 252, 250), (227, 229, 232), (29, 43, 58), (20, 145, 155)


class PictureOptions(NamedTuple):
    frames: int = 60
    step: int = 1
    scale: int | None = None  # pixels a cell; by default, what suits a slide
    delay: int = 80  # milliseconds
    region: Box | None = None  # by default, where the cells are
    color: Colour | None = None
    background: Colour | None = None
    largest_cell: int = _USUAL_SIDE  # pixels, unless there is a scale


class Palette(NamedTuple):
    states: list[Colour]
    grid: Colour
    newborn: Colour  # in two states


def palette(rule: Rule, options: PictureOptions) -> Palette:
    paper, ink, *others = [_PAPER, _INK] if rule.states == 2 else colours_of(rule)
    paper = options.background or paper
    if rule.states == 2 and brightness(paper) < 128:
        ink = _PAPER
    grid = _GRID if paper == _PAPER else mixed(paper, 128, 0.25)
    return Palette([paper, options.color or ink, *others], grid, options.color or _NEWBORN)


def shown_box(board: Board, action: Box | None, options: PictureOptions) -> Box:
    box = (action or Box(*board.world.middle, *board.world.middle)).grown(_MARGIN)
    return options.region or box.overlap(board.world.spanning(box)) or box


def checked_scale(board: Board, box: Box, options: PictureOptions, frames: int = 1) -> int:
    limits.check_area(board.cells, box, "a picture", _MOST_PIXELS)
    side, wanted = max(box.width, box.height), options.scale

    def fits(scale: int) -> bool:
        most = min(_MOST_PIXELS, _MOST_GIF_PIXELS // frames)
        return box.area * scale * scale <= most and side * scale < _LONGEST_SIDE

    usual = max(1, min(options.largest_cell, _USUAL_SIDE // side))
    largest = next(filter(fits, range(min(wanted or usual, _LONGEST_SIDE), 0, -1)), None)
    if largest and wanted in (None, largest):
        return largest
    cause = f"the picture of {box.width:,}x{box.height:,} cells would be too large"
    if largest:
        raise LifeError(
            cause, Remedy(f"--scale {largest} would work", f"scale={largest} would work")
        )
    fewer = Remedy("fewer --frames would work", "fewer frames would work")
    raise LifeError(cause, save_as("rle") if side >= _LONGEST_SIDE else fewer)


def line_width(scale: int) -> int:
    """Of the grid, in pixels. It is odd, so that a line lies evenly on a cell's edge."""
    return scale // 40 | 1
