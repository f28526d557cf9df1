"""The world until a size is chosen: the 80×40 torus while it can do no harm, and else the plane."""

from itertools import accumulate
from math import prod

from sparselife.analysis.period import find_motion
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.geometry import Cell
from sparselife.model.world import DEFAULT_WORLD, Sizing

_LONGEST_PERIOD = 64


def suits_torus(board: Board) -> bool:
    """Whether the cells repeat as a whole on the plane, and no phase reaches round the torus.

    Then the torus, wherever they are put in it, cannot change their story.
    """
    plane, stepper = board.on_plane().clocked(), Stepper()
    most_cells = prod(DEFAULT_WORLD.sides)
    motion = _has_room(plane) and find_motion(plane, _LONGEST_PERIOD, stepper, most_cells)
    if not motion:
        return False
    phases = accumulate(range(motion.period - 1), lambda each, _: stepper.step(each), initial=plane)
    return all(_has_room(each) and not _reaches_round(each) for each in phases)


def _has_room(board: Board) -> bool:
    box, reach = board.cells.bounds, 2 * board.rule.range
    return reach < min(DEFAULT_WORLD.sides) and (not box or DEFAULT_WORLD.has_room_for(box))


def _reaches_round(phase: Board) -> bool:
    centred = phase.cells.centred_on(DEFAULT_WORLD.middle)
    return phase._replace(cells=centred, world=DEFAULT_WORLD).touches_across_edge


def holding(board: Board, cell: Cell) -> Board:
    """The board, on the plane if it is free to go there and its world lacks this position."""
    board = board.held_if_across()
    is_outside = board.sizing is Sizing.OPEN and not board.world.holds(cell)
    return board.on_plane() if is_outside else board
