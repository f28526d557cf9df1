"""Commands that bring patterns in and take boards out."""

import os

from sparselife.commands import hints
from sparselife.commands.context import Context, Messages, output, status, status_line, warnings
from sparselife.commands.table import (
    DELAY,
    REST,
    Argument,
    Option,
    between,
    choice,
    command,
    position,
)
from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.model.geometry import Cell
from sparselife.model.transform import FLIPS, IDENTITY, ROTATIONS
from sparselife.operations import edit
from sparselife.operations.load import Choices, load
from sparselife.operations.save import as_text, save
from sparselife.render.picture import MOST_FRAMES, GifOptions
from sparselife.session.changes import Cause, Change
from sparselife.storage import library, saving
from sparselife.storage.sources import Found
from sparselife.support import numerals
from sparselife.support.text import counted, quoted, strip_controls, suggestion

SOURCE = Argument("source", "SOURCE", hints=hints.patterns)


@command("load", SOURCE, examples=("load glider", "load ~/Downloads/gun.rle", "load 'bo$2bo$3o!'"))
def load_source(context: Context, source: str) -> Messages:
    """Replace the board with a pattern.

    A SOURCE is a name from `patterns`, a file in any common format, - for standard input, RLE
    text, an apgcode (xq4_153), a soup (soup:demo17), or `last` for the last unsaved drawing.
    """
    return load_found(context, context.find(source))


def load_change(found: Found, choices: Choices) -> tuple[Change, tuple[Notice, ...]]:
    result, origin = load(found.pattern, choices), None
    if found.as_drawn and not result.notices and result.value.world == found.pattern.world:
        origin = load(found.as_drawn, choices).value
    cause = Cause.RECALL if found.is_kept_drawing else Cause.LOAD
    return Change(cause, result.value, choices, found.path, origin), result.notices


def load_found(context: Context, found: Found) -> Messages:
    change, notices = load_change(found, context.session.state.choices)
    context.session.apply(change)
    yield from warnings(notices)
    board = context.board
    age = f", gen {board.generation:,}" if board.generation else ""
    cells = counted(board.population, "cell")
    yield status(f"loaded {found.label}: {cells}{age}, {board.rule}, {board.world}")


@command(
    "place",
    SOURCE,
    position(optional=True),
    Option("phase", "advance it first", "N", numerals.count),
    choice("flip", "then mirror it (x: left to right)", "x", "y"),
    choice("rotate", "then turn it clockwise", "90", "180", "270"),
    examples=("place glider 10 5", "place lwss 40 20 --flip x --phase 2"),
)
def place(
    context: Context,
    source: str,
    cell: Cell | None = None,
    phase: int = 0,
    flip: str = "",
    rotate: str = "0",
) -> Messages:
    """Add a pattern to the board.

    The top-left corner of its live cells goes to X Y; without them it is centred.
    """
    pattern, transform = context.find(source).pattern, FLIPS.get(flip, IDENTITY)
    transform = transform.then(ROTATIONS[int(rotate)])
    result = edit.place(context.board, pattern, cell, context.controls, phase, transform)
    yield from context.commit(Cause.DRAW, result)
    yield status_line(context.board)


@command(
    "save",
    Argument("path", "PATH", hints=hints.paths),
    choice("format", "whatever the extension says", *saving.FORMATS),
    Option("frames", "of a GIF (60)", "N", between(1, MOST_FRAMES)),
    Option("step", "generations a frame (1)", "K", numerals.positive),
    Option("scale", "pixels a cell", "PX", between(1, 1000)),
    DELAY,
    examples=("save mine.rle", "save big.mc.gz", "save gun.gif --frames 30", "save -"),
)
def save_board(context: Context, path: str, format: str | None = None, **options: int) -> Messages:
    """Write the board to a file, or as a picture.

    The extension names the format, and .gz compresses it. `save -` prints RLE. An old file
    stays whole until the new one is complete.
    """
    board, session = context.board, context.session
    target = saving.target(path, format)
    for key in options:
        if target.format != "gif" and (key, target.format) != ("scale", "png"):
            raise LifeError(f"--{key} is for {'pictures' if key == 'scale' else 'a GIF'}")
    if path == "-":
        text = as_text(board, target.format)
        yield from (output(chunk.removesuffix("\n")) for chunk in text.value if chunk)
        yield from context.warn(text)
        return

    name = strip_controls(str(target.path))
    is_foreign = (
        os.path.isfile(target.path) and target.path.resolve() not in session.state.own_files
    )
    if is_foreign and not context.scripts and not context.host.confirm(f"Replace {name}?"):
        yield status("not saved")
        return
    result = save(board, target, GifOptions(**options), context.controls)
    session.state = session.state.saved_to(target.path, holds_cells=target.format in saving.WRITERS)
    yield from context.warn(result)
    yield status(f"saved {name}")


@command(
    "patterns",
    Argument("words", "WORD", optional=True, words=REST),
    examples=("patterns", "patterns gun", "patterns conway"),
)
def patterns(context: Context, words: str = "") -> Messages:
    """List or search the library."""
    entries = library.search(words)
    if not entries:
        yield status(f"no pattern matches {quoted(words)}{suggestion(words, library.names())}")
    for kind in library.KINDS:
        if group := [entry for entry in entries if entry.kind == kind]:
            yield output(f"{kind}:", *(f"  {each.name:20}{each.description}" for each in group))
