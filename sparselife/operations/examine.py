"""Questions about a board, which leave it as it is."""

from sparselife.analysis.analyze import classify, outcomes
from sparselife.analysis.analyze.emission import emitted
from sparselife.analysis.analyze.outcomes import Outcome
from sparselife.analysis.analyze.statistics import statistics
from sparselife.engines.controls import Controls
from sparselife.model.board import Board
from sparselife.operations.result import Result


def analyze(board: Board, limit: int | None, controls: Controls) -> Result[Outcome]:
    return Result(_in_detail(classified(board, limit, controls), board.clocked(), controls))


def _in_detail(found: Outcome, board: Board, controls: Controls) -> Outcome:
    stepper = controls.spare_stepper()
    if isinstance(found, outcomes.Repeats):
        with controls.progress("phases", found.motion.period) as show:
            return found._replace(statistics=statistics(board, found.motion, stepper, show))
    if isinstance(found, outcomes.Grows):
        with controls.progress("cells", 0) as show:
            return found._replace(emits=emitted(board, found, stepper, show))
    return found


def classified(board: Board, limit: int | None, controls: Controls) -> Outcome:
    with controls.progress("generations", limit or classify.DEFAULT_LIMIT) as show:
        return classify.classify(board.clocked(), limit, controls.memory, show)
