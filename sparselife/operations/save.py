"""A board as a file, or as the text of one."""

from collections.abc import Iterator

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.model.board import Board
from sparselife.model.rule import LIFE
from sparselife.model.world import DEFAULT_WORLD, PLANE
from sparselife.operations import wrapping
from sparselife.operations.result import Result
from sparselife.render import picture
from sparselife.render.picture import GifOptions
from sparselife.storage import saving
from sparselife.storage.saving import Target

_ONLY_CELLS = ("cells", "lif")


def save(board: Board, target: Target, options: GifOptions, controls: Controls) -> Result[None]:
    if target.format == "png":
        saving.write(target, [picture.png(board, options.scale)])
        return Result(None)
    if target.format == "gif":
        with controls.progress("", 2 * options.frames) as show:
            saving.write(target, [picture.gif(board, options, controls.spare_stepper(), show)])
        return Result(None, wrapping.notices(board, (options.frames - 1) * options.step))
    text = as_text(board, target.format)
    with controls.progress("kB written", 0) as show:
        saving.write(target, saving.within_limit(map(str.encode, text.value), show))
    return Result(None, text.notices)


def as_text(board: Board, format: str) -> Result[Iterator[str]]:
    """In chunks of whole lines."""
    if format not in saving.WRITERS:
        raise LifeError("a picture needs the name of a file")
    return Result(saving.WRITERS[format](board.as_pattern()), _losses(board, format))


def _losses(board: Board, format: str) -> list[Notice]:
    lost = [f"the rule {board.rule}"] if board.rule != LIFE else []
    lost += [f"the world ({board.world})"] if board.world not in (PLANE, DEFAULT_WORLD) else []
    if format not in _ONLY_CELLS or not lost:
        return []
    return [Notice(f"a .{format} file cannot hold {' or '.join(lost)}; .rle can")]
