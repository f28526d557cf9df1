"""Questions about a board, which leave it as it is."""

from sparselife.analysis.analyze import classify, outcomes
from sparselife.analysis.analyze.emission import emitted
from sparselife.analysis.analyze.outcomes import Outcome
from sparselife.analysis.analyze.statistics import statistics
from sparselife.engines.controls import Controls
from sparselife.errors.notices import Notice
from sparselife.model.board import Board, Wrapping
from sparselife.operations import wrapping
from sparselife.operations.result import Result

_AFTERMATH = 100  # generations after a pattern has settled, in which its ships may reach an edge


def analyze(
    board: Board, limit: int | None, controls: Controls, origin: Board | None = None
) -> Result[Outcome]:
    """If the default torus has changed the answer, a notice gives the plane's.

    For a board that has wrapped already, that takes its `origin`, an earlier generation.
    """
    found = classified(board, limit, controls)
    notices = wrapping.notices(board, _generations_behind(found, board))
    start = board if notices else origin if board.wrapping is Wrapping.CROSSED else None
    if start and start.wrapping is Wrapping.WATCHED:
        on_plane = classified(start.on_plane(), limit, controls)
        if (type(on_plane), on_plane) != (type(found), found):
            answer = outcomes.headline(on_plane)
            notices.append(Notice(f"the default torus changed the answer; on the plane: {answer}"))
    return Result(_in_detail(found, board.clocked(), controls), notices)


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


def _generations_behind(found: Outcome, board: Board) -> int:
    """How far ahead an edge could have changed the answer."""
    match found:
        case outcomes.Repeats(motion):
            return 0 if motion.speed else motion.period
        case outcomes.Dies() | outcomes.Settles():
            return found.settles_at - board.generation + _AFTERMATH
        case _:
            return found.examined
