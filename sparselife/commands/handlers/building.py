"""Commands that build on the board."""

from sparselife.commands.context import Context, Messages, status_line
from sparselife.commands.handlers.loading import LIVE, SOURCE
from sparselife.commands.table import (
    Option,
    choice,
    command,
    position,
)
from sparselife.formats.facts import ReadOptions
from sparselife.model.geometry import Cell
from sparselife.model.transform import FLIPS, IDENTITY, ROTATIONS
from sparselife.operations import edit
from sparselife.session.changes import Cause
from sparselife.support import numerals


@command(
    "place",
    SOURCE,
    position(optional=True),
    Option("phase", "advance it first", "N", numerals.count),
    choice("flip", "then mirror it (x: left to right)", "x", "y"),
    choice("rotate", "then turn it clockwise", "90", "180", "270"),
    LIVE,
    examples=("place glider 10 5", "place lwss 40 20 --flip x --phase 2"),
)
def place(
    context: Context,
    source: str,
    cell: Cell | None = None,
    phase: int = 0,
    flip: str = "",
    rotate: str = "0",
    live: str | None = None,
) -> Messages:
    """Add a pattern to the board.

    The top-left corner of its live cells goes to X Y; without them it is centred.
    """
    pattern = context.find(source, ReadOptions(live, context.board.rule)).pattern
    transform = FLIPS.get(flip, IDENTITY).then(ROTATIONS[int(rotate)])
    result = edit.place(context.board, pattern, cell, context.controls, phase, transform)
    yield from context.commit(Cause.DRAW, result)
    yield status_line(context.board)
