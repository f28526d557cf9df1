"""Boards as PNG and animated GIF, cropped to where the cells are."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.errors.remedies import FewerFrames, SaveAs, UseScale
from sparselife.formats import limits
from sparselife.model.board import Board
from sparselife.model.cells import Cells, bitmap, bytemap
from sparselife.model.geometry import Box
from sparselife.render import colours

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_FRAMES = 10_000
_MOST_PIXELS = 8192 * 8192  # of one picture
_MOST_GIF_PIXELS = 400_000_000  # Pillow holds every frame until the end
_LONGEST_SIDE = 65_535  # GIF's own limit
_LONGEST_HOLD = 655_350  # and its longest frame in milliseconds; Pillow merges equal frames
_USUAL_SIDE, _LARGEST_USUAL_CELL = 720, 20
_MARGIN = 2

_PAPER, _GRID, _INK, _NEWBORN = range(4)
_PALETTE = bytes.fromhex("fcfcfa e3e5e8 1d2b3a 14919b")


class GifOptions(NamedTuple):
    frames: int = 60
    step: int = 1
    scale: int | None = None  # pixels a cell; by default, what gives a picture of a handy size
    delay: int = 80  # milliseconds


def png(board: Board, scale: int | None) -> bytes:
    box = _cropped(board, board.cells.bounds)
    stream = io.BytesIO()
    _drawn(board, board.cells, box, _checked_scale(board, box, scale, 1)).save(stream, "PNG")
    return stream.getvalue()


def gif(board: Board, options: GifOptions, stepper: Stepper, watch: Callable[[int], None]) -> bytes:
    """In two states, cells that were not there in the frame before have a colour of their own.

    `watch` counts each frame twice: when it is stepped, and when it is drawn.
    """
    boards, action = [board], board.cells.bounds
    equal = 1  # boards in a row
    while True:
        box = _cropped(board, action)
        scale = _checked_scale(board, box, options.scale, options.frames)
        if len(boards) == options.frames:
            break
        following = stepper.step(boards[-1], options.step)
        equal = equal + 1 if following.cells == boards[-1].cells else 1
        if equal * options.delay > _LONGEST_HOLD:
            break
        boards.append(following)
        bounds = following.cells.bounds
        action = action.joined(bounds) if action and bounds else action
        watch(len(boards))

    def frames() -> Iterator[Image]:
        for i, each in enumerate(boards):
            yield _drawn(each, boards[max(0, i - 1)].cells, box, scale)
            watch(len(boards) + i)

    stream, images = io.BytesIO(), frames()
    next(images).save(
        stream, "GIF", save_all=True, append_images=images, duration=options.delay, loop=0
    )
    return stream.getvalue()


def _cropped(board: Board, action: Box | None) -> Box:
    box = (action or Box(*board.world.middle, *board.world.middle)).grown(_MARGIN)
    return box.overlap(board.world.spanning(box)) or box


def _checked_scale(board: Board, box: Box, wanted: int | None, frames: int) -> int:
    limits.check_area(board.cells, box, "a picture", _MOST_PIXELS)
    side = max(box.width, box.height)

    def fits(scale: int) -> bool:
        most = min(_MOST_PIXELS, _MOST_GIF_PIXELS // frames)
        return box.area * scale * scale <= most and side * scale < _LONGEST_SIDE

    usual = max(1, min(_LARGEST_USUAL_CELL, _USUAL_SIDE // side))
    largest = next(filter(fits, range(min(wanted or usual, _LONGEST_SIDE), 0, -1)), None)
    if largest and wanted in (None, largest):
        return largest
    cause = f"the picture of {box.width:,}x{box.height:,} cells would be too large"
    if largest:
        raise LifeError(cause, UseScale(largest))
    raise LifeError(cause, SaveAs("rle") if side >= _LONGEST_SIDE else FewerFrames())


def _in_two_states(cells: Cells, before: Cells, box: Box) -> tuple[Image, int]:
    """A pixel a cell; and the grid's colour."""
    from PIL import Image

    image = Image.new("P", (box.width, box.height), _PAPER)
    image.putpalette(_PALETTE)
    stride = bitmap.row_bytes(box.width)
    for layer, colour in ((cells, _INK), (cells - before, _NEWBORN)):
        rows = bitmap.pack(layer, box, stride)
        image.paste(colour, mask=Image.frombytes("1", image.size, rows, "raw", "1;R", stride))
    return image, _GRID


def _in_many_states(board: Board, box: Box) -> tuple[Image, int]:
    from PIL import Image

    palette = colours.colours_of(board.rule)
    palette.append(colours.mixed(palette[0], 128, 0.25))
    pixels = b"".join(bytemap.rows(board.cells, box))
    image = Image.frombytes("P", (box.width, box.height), pixels)
    image.putpalette(bytes(chain(*palette[:256])))
    return image, board.rule.states % 256  # with no room in the palette, the background's


def _drawn(board: Board, before: Cells, box: Box, scale: int) -> Image:
    from PIL import Image, ImageDraw

    is_plain = board.rule.states == 2
    image, grid = (
        _in_two_states(board.cells, before, box) if is_plain else _in_many_states(board, box)
    )
    image = image.resize((box.width * scale, box.height * scale), Image.Resampling.NEAREST)
    if scale < 4:
        return image
    image = image.crop((0, 0, image.width + 1, image.height + 1))  # room for the last lines
    pen = ImageDraw.Draw(image)
    for x in range(0, image.width, scale):
        pen.line((x, 0, x, image.height), grid)
    for y in range(0, image.height, scale):
        pen.line((0, y, image.width, y), grid)
    return image
