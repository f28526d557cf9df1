"""A board under another rule, which may have fewer states."""

from sparselife.errors import Notice, Result
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.rules.rule import Rule
from sparselife.support.text import counted


def with_rule(board: Board, rule: Rule) -> Result[Board]:
    board.world.check_range(rule.range)
    if board.cells.planes and board.rule.name.endswith("History") and rule.states == 2:
        alive = board.cells.occupied - board.cells.planes[0]  # the odd states
        cause = f"{rule} has no marks, so only the live cells were kept"
        return Result(board._replace(cells=alive, rule=rule), [Notice(cause)])
    lost = in_states_beyond(board.cells, rule)
    if not lost:
        return Result(board._replace(rule=rule))
    cause = f"removed {counted(lost.population, 'cell')} in states that {rule} lacks"
    return Result(board._replace(cells=board.cells - lost, rule=rule), [Notice(cause)])


def in_states_beyond(cells: Cells, rule: Rule) -> Cells:
    if not cells.planes:
        return EMPTY
    from sparselife.model.cells.states import from_state_up

    return from_state_up(cells, rule.states)
