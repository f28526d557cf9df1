"""Putting cells in a world, and a board in another one."""

from sparselife.errors import LifeError, Remedy
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.world import MAX_SIDE, World
from sparselife.support.text import brief


def check_room(box: Box, world: World) -> None:
    if world.has_room_for(box):
        return
    width, height = max(box.width, world.width or 0), max(box.height, world.height or 0)
    sizes = [f"{width}x{height}"] * (max(width, height) <= MAX_SIDE) + ["inf"]
    remedy = Remedy(
        "it would fit in " + " or ".join(f"`size {each.replace('x', ' ')}`" for each in sizes),
        "it would fit in " + " or ".join(f'size="{each}"' for each in sizes),
    )
    size = f"{brief(box.width)}x{brief(box.height)}"
    raise LifeError(f"the pattern is {size}, too large for the {world}", remedy)


def wrapped_into(cells: Cells, world: World) -> Cells:
    """Wrapped into the world. It is an error if that would lose a cell."""
    if cells.bounds is None or world.covers(cells.bounds):
        return cells
    check_room(cells.bounds, world)
    inside = world.wrapped(cells)
    if inside.population < cells.population:
        what = "that cell is" if cells.population == 1 else "the pattern would reach"
        raise LifeError(f"{what} past the edge of the world, which is {world}")
    return inside


def resized(board: Board, world: World) -> Board:
    """The board in another world. No cell is lost: a pattern is moved, whole, if it must be."""
    cells, box = board.cells, board.cells.bounds
    if box is None or world == board.world:
        return board._replace(world=world)
    is_split = seams.lies_across(cells, board.world)
    if is_split or not world.has_room_for(box):
        cells = seams.unwrapped(cells, board.world)
    if is_split or not world.covers(box):
        check_room(cells.bounds or box, world)
        cells = cells.centred_on(world.middle)
    return board._replace(cells=cells, world=world)
