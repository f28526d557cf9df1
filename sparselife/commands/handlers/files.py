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
from sparselife.model.board import Board
from sparselife.model.geometry import Cell
from sparselife.model.transform import FLIPS, IDENTITY, ROTATIONS
from sparselife.model.world import PLANE
from sparselife.render.picture import MOST_FRAMES, GifOptions
from sparselife.storage import library, saving
from sparselife.storage.sources import Found
from sparselife.support import numerals
from sparselife.support.text import counted, quoted, strip_controls, suggestion

SOURCE = Argument("source", "SOURCE", hints=hints.patterns)


@command("load", SOURCE, examples=("load glider", "load ~/Downloads/gun.rle", "load 'bo$2bo$3o!'"))
def load(context: Context, source: str) -> Messages:
    """Replace the board with a pattern.

    A SOURCE is a name from `patterns`, a file in any common format, - for standard input, RLE
    text, an apgcode (xq4_153), a soup (soup:demo17), or `last` for the last unsaved drawing.
    """
    return load_found(context, context.find(source))


def load_found(context: Context, found: Found) -> Messages:
    yield from warnings(context.session.load(found))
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
    pattern, rule = context.find(source).pattern, context.board.rule
    cells = context.session.stepper.step(Board(pattern.cells, PLANE, rule), phase).cells
    transform = FLIPS.get(flip, IDENTITY).then(ROTATIONS[int(rotate)])
    notes = context.session.place(transform.of(cells), cell)
    yield from warnings([*pattern.warnings, *pattern.mismatch(rule), *notes])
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
def save(context: Context, path: str, format: str | None = None, **film: int) -> Messages:
    """Write the board to a file, or as a picture.

    The extension names the format, and .gz compresses it. `save -` prints RLE. An old file
    stays whole until the new one is complete.
    """
    board, session = context.board, context.session
    target = saving.target(path, format)
    for key in film:
        if target.format != "gif" and (key, target.format) != ("scale", "png"):
            raise LifeError(f"--{key} is for {'pictures' if key == 'scale' else 'a GIF'}")
    if path == "-":
        if target.format not in saving.WRITERS:
            raise LifeError("a picture needs the name of a file")
        for chunk in filter(None, saving.WRITERS[target.format](board.as_pattern())):
            yield output(chunk.removesuffix("\n"))
        yield from warnings(saving.losses(board, target.format))
        return

    name = strip_controls(str(target.path))
    is_foreign = (
        os.path.isfile(target.path) and target.path.resolve() not in session.state.own_files
    )
    if is_foreign and not context.scripts and not context.host.confirm(f"Replace {name}?"):
        yield status("not saved")
        return
    plan = GifOptions(**film)  # type: ignore[arg-type]
    measure = ("", 2 * plan.frames) if target.format == "gif" else ("kB written", 0)
    with context.host.progress(*measure) as watch:
        saving.save(board, target, plan._replace(watch=watch))
    session.note_saved(target.path, holds_cells=target.format in saving.WRITERS)
    if target.format == "gif":
        yield from warnings(session.edge_warnings((plan.frames - 1) * plan.step))
    yield from warnings(saving.losses(board, target.format))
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
