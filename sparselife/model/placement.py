"""Where a pattern's cells go, and in which world."""

from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.errors.remedies import Resize
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rule import LIFE, Rule
from sparselife.model.world import DEFAULT_WORLD, MAX_SIDE, PLANE, World
from sparselife.support.text import brief

_ELBOW_ROOM = 8  # free cells that the default torus must leave on each side of a pattern


class Choices(NamedTuple):
    """What the user asked for with `size` and `rule`. It applies again at every load."""

    world: World | None = None
    rule: Rule | None = None


def board_for(pattern: PatternFile, choices: Choices) -> tuple[Board, list[Notice]]:
    """The board that loading the pattern gives, and warnings about it."""
    warnings = list(pattern.warnings)
    rule = pattern.rule or choices.rule or LIFE
    if choices.rule and rule != choices.rule:
        warnings.append(Notice(f"the pattern's rule {rule} overrides your {choices.rule}"))
    world = _world_for(pattern, choices.world)
    cells = _positioned(pattern, world)
    if cells.bounds and not world.covers(cells.bounds):
        _check_room(cells.bounds, world)
        cells = cells.centred_on(world.middle)
        warnings.append(Notice(f"the pattern's position is outside the {world}, so it was centred"))
    return Board(cells, world, rule, pattern.generation, pattern.notes), warnings


def _world_for(pattern: PatternFile, chosen: World | None) -> World:
    if pattern.world and pattern.world != PLANE:
        return pattern.world
    if chosen or pattern.world:
        return chosen or PLANE
    box = _positioned(pattern, DEFAULT_WORLD).bounds
    return DEFAULT_WORLD if DEFAULT_WORLD.covers(box and box.grown(_ELBOW_ROOM)) else PLANE


def _positioned(pattern: PatternFile, world: World) -> Cells:
    if pattern.is_positioned:
        return pattern.cells.shifted(*world.middle)
    return pattern.cells.centred_on(world.middle)


def _check_room(box: Box, world: World) -> None:
    if world.has_room_for(box):
        return
    width, height = max(box.width, world.width or 0), max(box.height, world.height or 0)
    raise LifeError(
        f"the pattern is {brief(box.width)}x{brief(box.height)}, too large for the {world}",
        Resize((width, height) if max(width, height) <= MAX_SIDE else None),
    )


def laid(cells: Cells, world: World, corner: Cell | None) -> Cells:
    """The cells with their corner at a position, or centred, and wrapped into the world."""
    cells = cells.moved_to(*corner) if corner else cells.centred_on(world.middle)
    if cells.bounds is None or world.covers(cells.bounds):
        return cells
    _check_room(cells.bounds, world)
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
        cells = seams.gathered(cells, board.world)
    if is_split or not world.covers(box):
        _check_room(cells.bounds or box, world)
        cells = cells.centred_on(world.middle)
    return board._replace(cells=cells, world=world)
