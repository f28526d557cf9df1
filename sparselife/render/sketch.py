"""A board as lines of text: exactly, for `show`, or as a thumbnail."""

from sparselife.formats import limits
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import bitmap
from sparselife.render.camera import Camera

_SMALL_WIDTH, _SMALL_HEIGHT = 200, 100  # of a world that is shown whole
_FEW_BLOCKS = 64  # of a pattern that is pieced together across a seam
_MOST_SHOWN = 2048 * 2048


def exact(board: Board) -> list[str]:
    """In the plaintext format, so it can be loaded again."""
    box = board.world.box
    if box is None or box.width > _SMALL_WIDTH or box.height > _SMALL_HEIGHT:
        box = board.cells.bounds
    if box is None:
        return []
    limits.check_area(board.cells, box, "`show`", _MOST_SHOWN)
    return [row.replace("0", ".").replace("1", "O") for row in bitmap.digit_rows(board.cells, box)]


def thumbnail(board: Board, columns: int, rows: int, unicode: bool) -> list[str]:
    """The live cells, as closely as they fit, with no empty margin."""
    cells = board.cells
    if cells.block_count <= _FEW_BLOCKS and seams.lies_across(cells, board.world):
        cells = seams.gathered(cells, board.world)
    if cells.bounds is None:
        return []
    lines = Camera(columns, rows).fitted(cells.bounds).lines(cells, unicode)
    used = [i for i, line in enumerate(lines) if line.strip()]
    if not used:
        return []
    indent = min(len(lines[i]) - len(lines[i].lstrip()) for i in used)
    return [line[indent:].rstrip() for line in lines[used[0] : used[-1] + 1]]
