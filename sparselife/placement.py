"""Where a pattern's cells go, and in which world."""

from itertools import pairwise
from typing import NamedTuple

from sparselife.board import Board
from sparselife.cells import Cells, bitmap
from sparselife.errors import LifeError
from sparselife.geometry import Box, Cell
from sparselife.pattern import Pattern
from sparselife.rule import LIFE, Rule
from sparselife.text import brief
from sparselife.world import DEFAULT_WORLD, MAX_SIDE, PLANE, Edges, Seam, World

_ELBOW_ROOM = 8  # free cells that the default torus must leave on each side of a pattern
_SEAM_GAP = 3  # empty lines across a seam that one object may have inside it
_MOST_BLOCKS = 1 << 20  # of a pattern that is searched for empty bands


class Choices(NamedTuple):
    """What the user asked for with `size` and `rule`. It applies again at every load."""

    world: World | None = None
    rule: Rule | None = None


def board_for(pattern: Pattern, choices: Choices) -> tuple[Board, list[str]]:
    """The board that loading the pattern gives, and warnings about it."""
    warnings = list(pattern.warnings)
    rule = pattern.rule or choices.rule or LIFE
    if choices.rule and rule != choices.rule:
        warnings.append(f"the pattern's rule {rule} overrides your {choices.rule}")
    world = _world_for(pattern, choices.world)
    cells = _positioned(pattern, world)
    if cells.bounds and not world.covers(cells.bounds):
        _check_room(cells.bounds, world)
        cells = cells.centred_on(world.middle)
        warnings.append(f"the pattern's position is outside the {world}, so it was centred")
    return Board(cells, world, rule, pattern.generation, pattern.notes), warnings


def _world_for(pattern: Pattern, chosen: World | None) -> World:
    if pattern.world and pattern.world != PLANE:
        return pattern.world
    if chosen or pattern.world:
        return chosen or PLANE
    box = _positioned(pattern, DEFAULT_WORLD).bounds
    return DEFAULT_WORLD if DEFAULT_WORLD.covers(box and box.grown(_ELBOW_ROOM)) else PLANE


def _positioned(pattern: Pattern, world: World) -> Cells:
    if pattern.is_positioned:
        return pattern.cells.shifted(*world.middle)
    return pattern.cells.centred_on(world.middle)


def _check_room(box: Box, world: World) -> None:
    if world.has_room_for(box):
        return
    width, height = max(box.width, world.width or 0), max(box.height, world.height or 0)
    remedy = f"`size {width} {height}` or " if max(width, height) <= MAX_SIDE else ""
    raise LifeError(
        f"the pattern is {brief(box.width)}x{brief(box.height)}, too large for the {world}; "
        f"it would fit in {remedy}`size inf`"
    )


def oriented(cells: Cells, flip: str | None, degrees: int) -> Cells:
    """Mirrored along the axis that `flip` names, then turned clockwise."""
    if flip:
        cells = cells.mirrored() if flip == "x" else cells.flipped()
    for _ in range(degrees // 90):
        cells = cells.turned()
    return cells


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
    if world == board.world:
        return board
    cells = gathered(board.cells, board.world)
    if cells.bounds and (cells is not board.cells or not world.covers(cells.bounds)):
        _check_room(cells.bounds, world)
        cells = cells.centred_on(world.middle)
    return board._replace(cells=cells, world=world)


def gathered(cells: Cells, world: World) -> Cells:
    """A pattern that lies across joined edges, in one piece; the same object if it does not.

    It is cut along the widest empty band instead, and the part before the cut is carried across.
    """
    if world.has_walls or world.edges is Edges.SPHERE:
        return cells
    if world.height:
        cells = _gathered_downwards(cells, world.height, world.top_seam, world.width)
    if world.width and _touches_seam(cells.bounds and cells.bounds[::2], world.width):
        turned = cells.transposed()
        whole = _gathered_downwards(turned, world.width, world.side_seam, world.height)
        cells = cells if whole is turned else whole.transposed()
    return cells


def _touches_seam(span: tuple[int, ...] | None, side: int) -> bool:
    """Whether cells on the two sides of a seam are close enough to be one object."""
    return span is not None and span[0] + side - 1 - span[1] <= _SEAM_GAP


def _gathered_downwards(cells: Cells, height: int, seam: Seam, width: int | None) -> Cells:
    box = cells.bounds
    if box is None or not _touches_seam(box[1::2], height) or cells.block_count > _MOST_BLOCKS:
        return cells
    rows = sorted({y for _, y, _ in bitmap.stretches(cells)})
    gap, last = max(((b - a, a) for a, b in pairwise(rows)), default=(0, 0))
    if gap <= box.top + height - box.bottom:
        return cells
    before = cells.cropped(box._replace(bottom=last))
    carried = before.mirrored() if seam.twisted else before
    return (cells - before) | carried.shifted(seam.carry(0, -1, width or 0), height)
