"""Changes to a board's cells or its world, which keep its generation."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError, Notice, Result
from sparselife.model.board import Board, resized, wrapped_into
from sparselife.model.cells import Cells
from sparselife.model.cells.states import in_state
from sparselife.model.geometry import Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import Rule
from sparselife.model.transform import IDENTITY, Transform
from sparselife.model.world import PLANE, Sizing, World
from sparselife.operations import default_world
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
        is_as_drawn = how[:3] == Placing()[:3] and board.sizing is Sizing.CHOSEN
        drawn = pattern.as_drawn_in(board.world) if is_as_drawn else None
        cells = drawn or cells.centred_on(board.world.middle)
    alone = advanced(alone._replace(cells=cells), how.advance, controls)
    roomy = board
    for corner in filter(None, (how.corner, alone.cells.bounds and alone.cells.bounds[:2])):
        roomy = default_world.holding(roomy, corner)
    after = stamped(roomy, alone.cells, how.mode)
    if after.world != board.world and not (how.corner or board.cells):  # it has another middle
        return place(board.on_plane(), pattern, how, controls)
    notices = [*pattern.warnings, *pattern.mismatch(board.rule)]
    if board.rule.clocked and (alone.generation - board.generation) % 2:
        cause = "in this rule even and odd generations differ, and the pattern is of the other kind"
        notices.append(Notice(cause))
    return Result(after, notices)


def advanced(board: Board, generations: int, controls: Controls) -> Board:
    """Or taken back, if they are negative."""
    if generations >= 0:
        with controls.progress("generations", generations) as show:
            return controls.stepper.step(board, generations, show)
    from sparselife.operations.rewind import earlier

    return earlier(board, -generations, controls)


def stamped(board: Board, cells: Cells, mode: Mode = operator.or_) -> Board:
    """The board with a pattern laid on it; on the plane, unless the default torus suits it."""
    _check_states(cells, board.rule)
    board = board.held_if_across()
    if board.is_on_default_torus and board.sizing is Sizing.OPEN:
        # What repeats and is put over an edge is meant to wrap, whatever else is there.
        judged = mode(board.cells, cells) if board.world.covers(cells.bounds) else cells
        if not default_world.suits_torus(board._replace(cells=judged)):
            board = board.on_plane()
    return lay(board, cells, mode).value


def lay(board: Board, cells: Cells, mode: Mode = operator.or_) -> Result[Board]:
    """The cells wrap on joined sides."""
    return Result(board.edited(mode(board.cells, wrapped_into(cells, board.world))))


def replace(old: Cells, new: Cells) -> Cells:
    return new


def _check_states(cells: Cells, rule: Rule) -> None:
    if in_states_beyond(cells, rule):
        raise LifeError(f"the pattern has states that the board's rule, {rule}, lacks")


def set_cell(board: Board, cell: Cell, state: int) -> Result[Board]:
    if not state and board.held_if_across().sizing is Sizing.OPEN and not board.world.holds(cell):
        return Result(board)  # on the plane, it is dead already
    board = default_world.holding(board, cell)
    return Result(painted(board, wrapped_into(Cells.of([cell]), board.world), state))


def check_state(state: int, rule: Rule) -> None:
    if state >= rule.states:
        raise LifeError(f"{rule} has no state {brief(state)}; its last is {rule.states - 1}")


def painted(board: Board, cells: Cells, state: int) -> Board:
    check_state(state, board.rule)
    return board.edited(board.cells | in_state(cells, state) if state else board.cells - cells)


def resize(board: Board, world: World) -> Result[Board]:
    world.check_range(board.rule.range)
    return Result(resized(board, world)._replace(sizing=Sizing.CHOSEN))
