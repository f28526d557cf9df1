"""A board as a file, or as the text of one."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.errors.remedies import KeepStates, SaveAs
from sparselife.formats import limits
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import LIFE
from sparselife.model.world import DEFAULT_WORLD, PLANE
from sparselife.operations.result import Result
from sparselife.render import picture
from sparselife.render.framing import PictureOptions
from sparselife.storage import saving
from sparselife.storage.rule_files import goes_without_saying
from sparselife.storage.saving import Target
from sparselife.support.numerals import MAX_COUNT
from sparselife.support.text import brief

PICTURE_RANGES = {
    "frames": (1, picture.MOST_FRAMES),
    "step": (1, MAX_COUNT),
    "scale": (1, 1000),
    "delay": (0, 600_000),
}

_ONLY_FOR_GIF = ("frames", "step", "delay")
_ONLY_CELLS = ("cells", "lif")
_HOLDS_STATES = ("rle", "mc")
_GIF_TICK = 10  # milliseconds
_GOLLY_REACH = Box(-(10**9), -(10**9), 10**9, 10**9)  # outside macrocell
_LABEL_WAS_CUT = Notice("the pattern was edited, so its old name, author and comments are left out")


def save(board: Board, target: Target, options: PictureOptions, controls: Controls) -> Result[None]:
    if target.format in saving.PICTURES:
        drawn = as_picture(board, target.format, options, controls)
        saving.write(target, [drawn.value])
        return Result(None, drawn.notices)
    text = as_text(board, target.format, str(target.path.parent))
    notices = [*text.notices, *[_LABEL_WAS_CUT] * (board.notes.were_cut and target.path.is_file())]
    with controls.progress("kB written", 0) as show:
        saving.write(target, saving.within_limit(map(str.encode, text.value), show))
    return Result(None, notices)


def holds_cells(board: Board, format: str) -> bool:
    return format in (_HOLDS_STATES if board.cells.planes else saving.WRITERS)


def picture_options(given: Mapping[str, Any], format: str) -> PictureOptions:
    for key, value in given.items():
        if format not in (("gif",) if key in _ONLY_FOR_GIF else saving.PICTURES):
            raise LifeError(f"{key} is for {'a GIF' if key in _ONLY_FOR_GIF else 'pictures'}")
        if key in PICTURE_RANGES:
            least, most = PICTURE_RANGES[key]
            if not least <= value <= most:
                raise LifeError(f"{key} is from {least} to {brief(most)}")
    return PictureOptions(**given)


def as_picture(
    board: Board, format: str, options: PictureOptions, controls: Controls
) -> Result[bytes]:
    if format == "gif":
        return _as_gif(board, options, controls)
    is_missed = options.region and board.cells and not board.cells.cropped(options.region)
    notices = [Notice("no live cell is in that region")] if is_missed else []
    if format == "png":
        return Result(picture.png(board, options), notices)
    from sparselife.render import svg

    return Result("".join(svg.lines(board, options)).encode(), notices)


def _as_gif(board: Board, options: PictureOptions, controls: Controls) -> Result[bytes]:
    delay = max(1, (options.delay + _GIF_TICK // 2) // _GIF_TICK) * _GIF_TICK
    with controls.progress("", 2 * options.frames) as show:
        data = picture.gif(board, options._replace(delay=delay), controls.spare_stepper(), show)
    notices = []
    if delay != options.delay:
        notices.append(
            Notice(f"a GIF counts in steps of {_GIF_TICK} ms, so the delay is {delay} ms")
        )
    return Result(data, notices)


def as_text(board: Board, format: str, folder: str | None = None) -> Result[Iterator[str]]:
    """In chunks of whole lines, for a file in this folder."""
    if format not in saving.WRITERS:
        raise LifeError("a picture needs the name of a file")
    pattern = board.as_pattern()
    limits.check_numbers(pattern, keeps_position=format != "cells")
    lines, notices = saving.WRITERS[format](pattern), list(_losses(board, pattern, format))
    if format in _ONLY_CELLS or goes_without_saying(board.rule, folder):
        return Result(lines, notices)
    if format == "rle":
        return Result(chain(lines, [board.rule.source]), notices)
    cause = (
        f"to load this, {board.rule}.rule must be beside it; a .rle file would hold the rule too"
    )
    return Result(lines, [*notices, Notice(cause)])


def _losses(board: Board, pattern: PatternFile, format: str) -> Iterator[Notice]:
    lost = [f"the rule {board.rule}"] if board.rule != LIFE else []
    lost += [f"the world ({board.world})"] if board.world not in (PLANE, DEFAULT_WORLD) else []
    if format in _ONLY_CELLS and lost:
        yield Notice(f"a .{format} file cannot hold {' or '.join(lost)}; .rle can")
    if board.cells.planes and format not in _HOLDS_STATES:
        cause = f"a .{format} file cannot hold states, so all its cells are in state 1"
        yield Notice(cause, SaveAs(*_HOLDS_STATES))
    if format in _ONLY_CELLS and board.rule.clocked and board.generation % 2:
        yield Notice(f"a .{format} file cannot say that the generation is odd", SaveAs("rle"))
    if pattern.world and (wider := pattern.world.as_in_golly(board.rule.range)) != pattern.world:
        yield Notice(f"under this rule, Golly will make the world {wider}")
    box = pattern.cells.bounds
    if format in ("rle", "lif") and box and not _GOLLY_REACH.covers(box):
        yield Notice(
            f"Golly misreads cells beyond 10^9 from the middle in a .{format} file", SaveAs("mc")
        )
    if board.notes.has_lost_marks:
        cause = "the file was LifeHistory, and was read as Life: its marks are not in this save"
        yield Notice(cause, KeepStates())
