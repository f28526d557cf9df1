"""Advancing a board until nothing more happens."""

from sparselife.analysis.analyze import outcomes
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.operations.examine import classified
from sparselife.operations.result import Result
from sparselife.operations.step import step


def settle(board: Board, limit: int | None, controls: Controls) -> Result[Board]:
    match found := classified(board, limit, controls):
        case outcomes.Empty() | outcomes.Repeats():
            return Result(board)
        case outcomes.Dies() | outcomes.Settles():
            result = step(board, found.settles_at - board.generation, controls)
            if result.cut_short_by:
                raise result.cut_short_by
            return result
        case outcomes.Grows():
            raise LifeError(f"the board does not settle: it {outcomes.headline(found)}")
        case _:
            raise LifeError(f"the board was not seen to settle: it is {outcomes.headline(found)}")
