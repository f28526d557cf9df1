"""Commands that print the board."""

from sparselife.commands.context import Context, Message, Messages, output, status
from sparselife.commands.language.table import JSON, command
from sparselife.formats import lif, limits
from sparselife.model.board import Notes
from sparselife.render.text import exact


@command("show", examples=("show",))
def show(context: Context) -> Messages:
    """Print the board as text.

    A big world is cropped to its live cells.
    """
    lines = exact(context.board)
    yield output(*lines) if lines else status("the board is empty")


@command("cells", examples=("cells",))
def cells(context: Context) -> Messages:
    """Print the live cells as `x y` lines.

    In a rule of more than two states, each line ends with the cell's.
    """
    board = context.board
    limits.check_listable(board.cells, "`cells`")
    for chunk in lif.coordinate_lines(board.cells, with_states=board.rule.states > 2):
        yield output(chunk.removesuffix("\n"))


@command("info", JSON, examples=("info", "info --json"))
def info(context: Context, json: bool = False) -> Messages:
    """Print generation, population, rule, world and bounds."""
    board, box = context.board, context.board.cells.bounds
    if json:
        yield context.as_json(board.facts())
        return
    extent = (
        box and f"{box.width}x{box.height}, from {box.left} {box.top} to {box.right} {box.bottom}"
    )
    name, credit, *comments = rows_about(board.notes)
    yield labelled(
        name,
        credit,
        ("generation", f"{board.generation:,}"),
        ("population", f"{board.population:,}"),
        ("rule", str(board.rule)),
        ("states", board.rule.states > 2 and board.rule.states),
        ("world", str(board.world)),
        ("bounds", extent),
        *comments,
    )


def labelled(*rows: tuple[str, object]) -> Message:
    """Return a table of labels and values, without the rows that have no value."""
    return output(*(f"{label:12}{value}" for label, value in rows if value))


def rows_about(notes: Notes) -> list[tuple[str, str]]:
    comments = [("" if i else "comments", text) for i, text in enumerate(notes.comments)]
    return [("name", notes.name), ("credit", notes.author), *comments]
