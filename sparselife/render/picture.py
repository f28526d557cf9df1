"""Boards as PNG and animated GIF."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.cells import Cells, bitmap, bytemap
from sparselife.model.geometry import Box
from sparselife.render import framing
from sparselife.render.framing import Palette, PictureOptions

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_FRAMES = 10_000
_LONGEST_HOLD = 655_350  # GIF's longest frame in milliseconds; Pillow merges equal frames


def png(board: Board, options: PictureOptions, rle: Callable[[], str] = str) -> bytes:
    from PIL.PngImagePlugin import PngInfo

    box, stream = framing.shown_box(board, board.cells.bounds, options), io.BytesIO()
    scale, palette = (
        framing.checked_scale(board, box, options),
        framing.palette(board.rule, options),
    )
    image, chunks = _drawn(board, board.cells, box, scale, palette), PngInfo()
    if comment := _comment(rle(), image):
        chunks.add_itxt("Comment", comment)  # not compressed: Pillow would unpack only 1 MB
    image.save(stream, "PNG", pnginfo=chunks)
    return stream.getvalue()


def gif(
    board: Board,
    options: PictureOptions,
    rle: Callable[[], str],
    stepper: Stepper,
    watch: Callable[[int], None],
) -> bytes:
    """In two states, cells that were not there in the frame before have a colour of their own.

    `watch` counts each frame twice: when it is stepped, and when it is drawn.
    """
    boards, action, palette = [board], board.cells.bounds, framing.palette(board.rule, options)
    equal = 1  # boards in a row
    while True:
        box = framing.shown_box(board, action, options)
        scale = framing.checked_scale(board, box, options, options.frames)
        if len(boards) == options.frames:
            break
        following = stepper.step(boards[-1], options.step)
        is_same = following.cells.cropped(box) == boards[-1].cells.cropped(box)
        equal = equal + 1 if is_same else 1
        if equal * options.delay > _LONGEST_HOLD:
            break
        boards.append(following)
        bounds = following.cells.bounds
        action = action.joined(bounds) if action and bounds else action
        watch(len(boards))

    def frames() -> Iterator[Image]:
        for i, each in enumerate(boards):
            yield _drawn(each, boards[max(0, i - 1)].cells, box, scale, palette)
            watch(len(boards) + i)

    stream, images = io.BytesIO(), frames()
    first = next(images)
    extras = {"duration": options.delay, "loop": 0, "comment": _comment(rle(), first)}
    first.save(stream, "GIF", save_all=True, append_images=images, **extras)
    return stream.getvalue()


def _comment(rle: str, image: Image) -> str:
    from sparselife.formats import pixels

    return rle and pixels.comment(rle, image)


def _in_two_states(cells: Cells, before: Cells, box: Box, newborn: int) -> Image:
    """A pixel a cell."""
    from PIL import Image

    image, stride = Image.new("P", (box.width, box.height)), bitmap.row_bytes(box.width)
    for layer, colour in ((cells, 1), (cells - before.cropped(box), newborn)):
        rows = bitmap.pack(layer, box, stride)
        image.paste(colour, mask=Image.frombytes("1", image.size, rows, "raw", "1;R", stride))
    return image


def _drawn(board: Board, before: Cells, box: Box, scale: int, palette: Palette) -> Image:
    from PIL import Image, ImageDraw

    cells, states = board.cells.cropped(box), board.rule.states
    if states == 2:
        image = _in_two_states(cells, before, box, newborn=states + 1)
    else:
        image = Image.frombytes("P", (box.width, box.height), b"".join(bytemap.rows(cells, box)))
    image.putpalette(bytes(chain(*[*palette.states, palette.grid, palette.newborn][:256])))
    image = image.resize((box.width * scale, box.height * scale), Image.Resampling.NEAREST)
    if scale < framing.LEAST_SCALE_WITH_GRID:
        return image
    image = image.crop((0, 0, image.width + 1, image.height + 1))  # room for the last lines
    pen, width = ImageDraw.Draw(image), framing.line_width(scale)
    grid = states % 256  # with no room in the palette, the background's colour
    for x in range(0, image.width, scale):
        pen.line((x, 0, x, image.height), grid, width)
    for y in range(0, image.height, scale):
        pen.line((0, y, image.width, y), grid, width)
    return image
