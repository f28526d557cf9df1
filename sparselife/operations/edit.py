"""Changes to a board's cells or its world, which keep its generation."""

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.model import placement
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import EMPTY, Cells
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


def place(
    board: Board,
    pattern: PatternFile,
    corner: Cell | None,
    controls: Controls,
    phase: int = 0,
    transform: Transform = IDENTITY,
) -> Result[Board]:
    """The pattern is advanced on its own and transformed, and then added."""
    if not (corner or phase) and transform == IDENTITY and board.wrapping is Wrapping.CHOSEN:
        box = (pattern.as_drawn_in(board.world) or EMPTY).bounds
        corner = box and (box.left, box.top)
    _check_states(pattern.cells, board.rule)
    alone = controls.stepper.step(
        Board(pattern.cells, PLANE, board.rule, pattern.generation), phase
    )
    added = add(board, transform.of(alone.cells), corner)
    notices = [*pattern.warnings, *pattern.mismatch(board.rule), *added.notices]
    if board.rule.clocked and (alone.generation - board.generation) % 2:
        cause = "in this rule even and odd generations differ, and the pattern is of the other kind"
        notices.append(Notice(cause))
    return Result(added.value, notices)


def add(board: Board, cells: Cells, corner: Cell | None) -> Result[Board]:
    """With the corner of their box at a position, or centred."""
    _check_states(cells, board.rule)
    world, state = board.world, board.wrapping
    cells = cells.moved_to(*corner) if corner else cells.centred_on(world.middle)
    after = board.edited(board.cells | placement.laid(cells, world))
    if state is Wrapping.CHOSEN or (state is not Wrapping.WATCHED and board.cells):
        return Result(after)
    if world.covers(cells.bounds):
        return Result(after._replace(wrapping=Wrapping.WATCHED))
    return Result(after._replace(wrapping=Wrapping.CROSSED), [wrapping.CROSSED])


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
