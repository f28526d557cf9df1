"""What a save says about the pattern."""

from sparselife.errors import Result
from sparselife.model.board import Board
from sparselife.model.pattern_file import LABEL_FIELDS, Notes
from sparselife.support.text import strip_controls


def label(
    board: Board, name: str | None, author: str | None, comment: str | None, clears: bool
) -> Result[Board]:
    """What is not given stays as it is, unless all is cleared first."""
    notes = Notes(own=LABEL_FIELDS, file=board.notes.file) if clears else board.notes
    if name is not None:
        notes = notes._replace(name=_line(name), own=notes.own | {"name"})
    if author is not None:
        notes = notes._replace(author=_line(author), own=notes.own | {"author"})
    if comment is not None:
        comments = (_line(comment),) if comment.strip() else ()
        notes = notes._replace(comments=comments, own=notes.own | {"comments"})
    return Result(board._replace(notes=notes))


def _line(text: str) -> str:
    return strip_controls(text).strip()
