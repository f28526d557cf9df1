"""Commands that build on the board."""

from sparselife.commands.context import Context, Messages
from sparselife.commands.handlers.loading import LIVE, SOURCE
from sparselife.commands.table import (
    Argument,
    Option,
    choice,
    command,
    position,
    word_among,
)
from sparselife.formats.facts import ReadOptions
from sparselife.model.geometry import Box, Cell
from sparselife.model.transform import FLIPS, IDENTITY, ROTATIONS
from sparselife.session import edit
from sparselife.support import numerals


@command(
    "place",
    SOURCE,
    position(optional=True),
    Option("phase", "advance it first", "N", numerals.count),
    choice("flip", "then mirror it (x: left to right)", "x", "y"),
    choice("rotate", "then turn it clockwise", "90", "180", "270"),
    LIVE,
    Option("advance", "once it is down, run it alone (or back)", "N", numerals.coordinate),
    choice("mode", "how it meets the cells that are there (or)", *edit.MODES),
    examples=(
        "place glider 10 5",
        "place lwss 40 20 --flip x --phase 2",
        "place gun 5 5 --advance 7",
    ),
)
def place(
    context: Context,
    source: str,
    cell: Cell | None = None,
    phase: int = 0,
    flip: str = "",
    rotate: str = "0",
    live: str | None = None,
    advance: int = 0,
    mode: str = "or",
) -> Messages:
    """Add a pattern to the board.

    The top-left corner of its live cells goes to X Y; without them it is centred.
    With --advance, unlike --phase, a gun stays on its lane and a ship moves along its own.
    """
    pattern = context.find(source, ReadOptions(live, context.board.rule)).pattern
    transform = FLIPS.get(flip, IDENTITY).then(ROTATIONS[int(rotate)])
    how = edit.Placing(phase, transform, cell, advance, edit.MODES[mode])
    return context.edit(edit.place(context.board, pattern, how, context.controls))


@command("shift", position()._replace(label="DX DY"), examples=("shift 10 -3",))
def shift(context: Context, cell: Cell) -> Messages:
    """Move every cell."""
    return context.edit(edit.shift(context.board, *cell))


@command("rotate", word_among("degrees", "90", "180", "270"), examples=("rotate 90",))
def rotate(context: Context, degrees: str) -> Messages:
    """Turn all cells clockwise, about their middle."""
    return context.edit(edit.turn(context.board, ROTATIONS[int(degrees)]))


@command("flip", word_among("axis", *FLIPS), examples=("flip x",))
def flip(context: Context, axis: str) -> Messages:
    """Mirror all cells (x: left to right)."""
    return context.edit(edit.turn(context.board, FLIPS[axis]))


def _rectangle(words: str) -> Box:
    x, y, width, height = words.split(" ", 3)
    return Box.at(*map(numerals.coordinate, (x, y)), *map(numerals.positive, (width, height)))


RECTANGLE = Argument("box", "X Y W H", _rectangle, words=4)


@command("crop", RECTANGLE, examples=("crop 0 0 40 20",))
def crop(context: Context, box: Box) -> Messages:
    """Keep only the cells of a rectangle."""
    return context.edit(edit.crop(context.board, box))


@command("erase", RECTANGLE, examples=("erase 0 0 40 20",))
def erase(context: Context, box: Box) -> Messages:
    """Kill the cells of a rectangle."""
    return context.edit(edit.erase(context.board, box))


@command("rewind", Argument("count", "N", numerals.count), examples=("rewind 40",))
def rewind(context: Context, count: int) -> Messages:
    """Move every object N generations back along its path.

    Unlike `back`, it needs no history, and is an edit. Everything on the board must repeat.
    """
    from sparselife.session.timeline import rewind

    return context.edit(rewind(context.board, count, context.controls))
