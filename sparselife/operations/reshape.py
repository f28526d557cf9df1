"""Moving, turning and cutting all of a board's cells. These work on the tree, at any population."""

from sparselife.errors import LifeError, Notice, Result
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.geometry import Box
from sparselife.model.transform import Transform
from sparselife.model.world import World
from sparselife.operations import edit
from sparselife.support.text import brief


def shift(board: Board, dx: int, dy: int) -> Result[Board]:
    return edit.lay(board, board.cells.shifted(dx, dy), edit.replace)


def turn(board: Board, transform: Transform) -> Result[Board]:
    """About the middle cell of the live cells' box, which so stays the middle cell."""
    cells = _in_one_piece(board.cells, board.world)
    if cells.bounds is None:
        return Result(board)
    turned = transform.of(cells).centred_on(cells.bounds.middle)
    result = edit.lay(board, turned, edit.replace)
    # The next turn must find the same middle, or four of them would not lead back.
    if not board.world.covers(turned.bounds):
        whole = _in_one_piece(result.value.cells, board.world)
        if whole.moved_to(0, 0) != turned.moved_to(0, 0):
            raise LifeError(f"turned, the pattern would be cut in two by the {board.world}'s edge")
    notices = []
    if transform not in board.rule.symmetries:
        notices.append(
            Notice(f"in {board.rule}, a pattern that is turned so may have another fate")
        )
    return Result(result.value, notices)


def _in_one_piece(cells: Cells, world: World) -> Cells:
    """A small pattern that lies across an edge has a box as wide as the world."""
    whole = seams.unwrapped(cells, world) if seams.lies_across(cells, world) else EMPTY
    is_compact = whole.bounds and cells.bounds and 2 * whole.bounds.area <= cells.bounds.area
    return whole if is_compact else cells


def crop(board: Board, box: Box) -> Result[Board]:
    return Result(board.edited(_within(box, board)))


def erase(board: Board, box: Box) -> Result[Board]:
    return Result(board.edited(board.cells - _within(box, board)))


def _within(box: Box, board: Board) -> Cells:
    if min(box.width, box.height) < 1:
        raise LifeError("a rectangle's width and height are at least 1")
    if not board.world.covers(box):
        corners = "from {} {} to {} {}".format(*map(brief, box))
        raise LifeError(f"the rectangle {corners} is not within the world, which is {board.world}")
    return board.cells.cropped(box)
