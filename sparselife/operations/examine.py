"""Questions about a board, which leave it as it is."""

from sparselife.analysis.analyze import classify, outcomes
from sparselife.analysis.analyze.outcomes import Outcome
from sparselife.engines.controls import Controls
from sparselife.model.board import Board
from sparselife.operations import wrapping
from sparselife.operations.result import Result

_AFTERMATH = 100  # generations after a pattern has settled, in which its ships may reach an edge


def analyze(board: Board, limit: int | None, controls: Controls) -> Result[Outcome]:
    with controls.progress("generations", limit or classify.DEFAULT_LIMIT) as show:
        found = classify.classify(board, limit, controls.memory, show)
    return Result(found, wrapping.notices(board, _generations_behind(found, board)))


def _generations_behind(found: Outcome, board: Board) -> int:
    """How far ahead an edge could have changed the answer."""
    match found:
        case outcomes.Repeats(motion):
            return 0 if motion.speed else motion.period
        case outcomes.Dies() | outcomes.Settles():
            return found.settles_at - board.generation + _AFTERMATH
        case _:
            return found.examined
