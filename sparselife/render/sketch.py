"""A board as lines of text: exactly, for `show`, or as a thumbnail."""

from sparselife.formats import limits, rle_states
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import bitmap, bytemap
from sparselife.render.camera import Camera
from sparselife.render.state_glyphs import state_rows

_SMALL_WIDTH, _SMALL_HEIGHT = 200, 100  # of a world that is shown whole
_FEW_BLOCKS = 64  # of a pattern that is pieced together across a seam
_MOST_SHOWN = 2048 * 2048


def exact(board: Board) -> list[str]:
    """In the plaintext format, so it can be loaded again; or, for many states, in RLE's letters."""
    box = board.world.box
    if box is None or box.width > _SMALL_WIDTH or box.height > _SMALL_HEIGHT:
        box = board.cells.bounds
    if box is None:
        return []
    limits.check_area(board.cells, box, "`show`", _MOST_SHOWN)
    if board.rule.states > 2:
        return _in_letters(bytemap.rows(board.cells, box))
    return [row.replace("0", ".").replace("1", "O") for row in bitmap.digit_rows(board.cells, box)]


def _in_letters(rows: list[bytes]) -> list[str]:
    letters = rle_states.symbols()
    width = len(letters[max(map(max, rows))])
    return [
        row.decode("latin-1").translate([each.rjust(width) for each in letters]) for row in rows
    ]


def thumbnail(board: Board, columns: int, rows: int, unicode: bool) -> list[str]:
    """The live cells, as closely as they fit, with no empty margin."""
    cells = board.cells
    if cells.block_count <= _FEW_BLOCKS and seams.lies_across(cells, board.world):
        cells = seams.unwrapped(cells, board.world)
    if cells.bounds is None:
        return []
    camera = Camera(columns, rows).fitted(cells.bounds)
    if cells.planes:
        lines = [row.text for row in state_rows(camera, cells, unicode, has_shapes=True)]
    else:
        lines = camera.lines(cells, unicode)
    used = [i for i, line in enumerate(lines) if line.strip()]
    if not used:
        return []
    indent = min(len(lines[i]) - len(lines[i].lstrip()) for i in used)
    return [line[indent:].rstrip() for line in lines[used[0] : used[-1] + 1]]
