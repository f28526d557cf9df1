"""Changes to a board's cells or its world, which keep its generation."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.model import placement
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import Cells
from sparselife.model.cells.states import in_state
from sparselife.model.geometry import Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import Rule
from sparselife.model.transform import IDENTITY, Transform
from sparselife.model.world import PLANE, World
from sparselife.operations import wrapping
from sparselife.operations.result import Result
from sparselife.operations.rule_change import in_states_beyond
from sparselife.support.text import brief

Mode = Callable[[Cells, Cells], Cells]  # given the board's cells, and those that are laid on it
MODES: dict[str, Mode] = {"or": operator.or_, "xor": operator.xor, "erase": operator.sub}


class Placing(NamedTuple):
    """What is done to a pattern that is placed, in this order."""

    phase: int = 0
    transform: Transform = IDENTITY
    corner: Cell | None = None  # of its live cells' box; or else it is centred
    advance: int = 0
    mode: Mode = operator.or_


def place(board: Board, pattern: PatternFile, how: Placing, controls: Controls) -> Result[Board]:
    _check_states(pattern.cells, board.rule)
    alone = Board(pattern.cells, PLANE, board.rule, pattern.generation)
    alone = controls.stepper.step(alone, how.phase)
    cells = how.transform.of(alone.cells)
    if how.corner:
        cells = cells.moved_to(*how.corner)
    else:
        is_as_drawn = how[:3] == Placing()[:3] and board.wrapping is Wrapping.CHOSEN
        drawn = pattern.as_drawn_in(board.world) if is_as_drawn else None
        cells = drawn or cells.centred_on(board.world.middle)
    alone = advanced(alone._replace(cells=cells), how.advance, controls)
    laid = lay(board, alone.cells, how.mode)
    notices = [*pattern.warnings, *pattern.mismatch(board.rule), *laid.notices]
    if board.rule.clocked and (alone.generation - board.generation) % 2:
        cause = "in this rule even and odd generations differ, and the pattern is of the other kind"
        notices.append(Notice(cause))
    return Result(laid.value, notices)


def advanced(board: Board, generations: int, controls: Controls) -> Board:
    """Or taken back, if they are negative."""
    if generations >= 0:
        with controls.progress("generations", generations) as show:
            return controls.stepper.step(board, generations, show)
    from sparselife.operations.rewind import earlier

    return earlier(board, -generations, controls)


def lay(board: Board, cells: Cells, mode: Mode = operator.or_) -> Result[Board]:
    """The cells wrap on joined sides."""
    _check_states(cells, board.rule)
    world, state = board.world, board.wrapping
    after = board.edited(mode(board.cells, placement.laid(cells, world)))
    if state is Wrapping.CHOSEN or (state is not Wrapping.WATCHED and board.cells):
        return Result(after)
    if world.covers(cells.bounds):
        return Result(after._replace(wrapping=Wrapping.WATCHED))
    return Result(after._replace(wrapping=Wrapping.CROSSED), [wrapping.CROSSED])


def instead(old: Cells, new: Cells) -> Cells:
    return new


def _check_states(cells: Cells, rule: Rule) -> None:
    if in_states_beyond(cells, rule):
        raise LifeError(f"the pattern has states that the board's rule, {rule}, lacks")


def set_cell(board: Board, cell: Cell, state: int) -> Result[Board]:
    return Result(painted(board, placement.laid(Cells.of([cell]), board.world), state))


def check_state(state: int, rule: Rule) -> None:
    if state >= rule.states:
        raise LifeError(f"{rule} has no state {brief(state)}; its last is {rule.states - 1}")


def painted(board: Board, cells: Cells, state: int) -> Board:
    check_state(state, board.rule)
    return board.edited(board.cells | in_state(cells, state) if state else board.cells - cells)


def resize(board: Board, world: World) -> Result[Board]:
    world.check_range(board.rule.range)
    return Result(placement.resized(board, world)._replace(wrapping=Wrapping.CHOSEN))
