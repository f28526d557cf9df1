"""Follows a pattern until one of the outcomes is established: a guess first, then its proof."""

from collections.abc import Callable

from sparselife.analysis import guesses, periodicity, proofs
from sparselife.analysis.analyze import growth, outcomes
from sparselife.analysis.analyze.motion import Motion, find_motion
from sparselife.analysis.analyze.naming import named
from sparselife.analysis.analyze.outcomes import Outcome
from sparselife.analysis.objects.ash import can_travel
from sparselife.analysis.population_history import PopulationHistory
from sparselife.analysis.proofs import Settled
from sparselife.engines.base import Setting
from sparselife.engines.stepper import Stepper
from sparselife.errors import OutOfRoom
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.world import PLANE

DEFAULT_LIMIT = 100_000  # generations
_MOST_CELLS_GAINED = 20_000  # with no limit given, a pattern is not followed far past this
_SPARK_REACH = 16  # cells that an oscillator may reach beyond the phase that it was drawn in


def classify(board: Board, limit: int | None, memory: int, watch: Callable[[int], None]) -> Outcome:
    if not board.cells.bounds:
        return outcomes.Empty()
    # Most questions are answered at the first checkpoint, too soon to start the compiler for.
    history = PopulationHistory(Setting(board.rule, board.world, memory), guesses.FIRST_CHECKPOINT)
    try:
        history.start(board.cells)
        found = _follow(board, board.cells.bounds, history, limit, watch)
    except OutOfRoom:
        return outcomes.Undecided(history.age, lacked_memory=True)
    return found or outcomes.Undecided(min(history.age, limit or DEFAULT_LIMIT))


def _follow(
    board: Board,
    box: Box,
    history: PopulationHistory,
    limit: int | None,
    watch: Callable[[int], None],
) -> Outcome | None:
    stepper, last = Stepper(memory=history.setting.memory), limit or DEFAULT_LIMIT
    populations, world = history.populations, board.world
    wrong_spans, next_try_without_span = 0, 4 * guesses.FIRST_CHECKPOINT
    spans = guesses.Spans(history, stepper)
    for _ in guesses.checkpoints(history, last):
        watch(history.age)
        if populations[-1] == 0:
            return outcomes.Dies(board.generation + populations.index(0))
        span = spans.guess(wrong_spans, is_last=history.age >= last)
        if span:
            is_periodic_from_start = periodicity.onset(populations, span) == 0
            motion = find_motion(board, span, stepper) if is_periodic_from_start else None
            if motion and can_travel(motion.dx, motion.dy, world):
                return named(board, motion, history)
            proof = proofs.prove_settled(history, span, last)
            if isinstance(proof, Settled):
                return _settled(board, proof, history, stepper)
            wrong_spans += proof.is_span_wrong
        elif not world.box and (steady := growth.steady_growth(populations, box, world)):
            now = board._replace(cells=history.cells())
            return outcomes.Grows(*growth.with_true_period(steady, now, box, stepper), history.age)
        elif world == PLANE and history.age >= next_try_without_span:
            next_try_without_span *= 8
            has_stayed = box.grown(_SPARK_REACH).covers(history.cells().bounds or box)
            if has_stayed and (settled := proofs.prove_each_settled(history, history.age // 2)):
                return _settled(board, settled, history, stepper)
        has_run_away = not world.box and max(populations) > _MOST_CELLS_GAINED + 4 * populations[0]
        if has_run_away and limit is None:
            break
        history.recorder.expected = last - history.age
    return None


def _settled(
    board: Board, settled: Settled, history: PopulationHistory, stepper: Stepper
) -> Outcome:
    populations, ash = history.populations, settled.ash
    # The ash may have a longer period than was watched, and then a peak that was not seen.
    is_all_seen = not ash or ash.age + ash.period <= history.age
    is_span_whole = is_all_seen and not (ash and settled.span % ash.period)
    earliest = periodicity.onset(populations, settled.span) if is_span_whole else 0
    age = proofs.settling_age(board, settled, earliest, stepper)
    objects = ash.objects() if ash else None
    if age == 0 and ash and not is_span_whole and not any(piece[2].moves for piece in ash.pieces):
        found = named(board, Motion(ash.period, 0, 0), history)
        return found if found.apgcode else found._replace(objects=objects)
    # Ships that merely circle a torus in different directions are not one oscillator.
    multiple = settled.span if ash or not settled.lap else settled.lap
    if age == 0 and is_span_whole and (motion := find_motion(board, multiple, stepper)):
        return named(board, motion, history)
    peak = max(populations) if is_all_seen else None
    peak_at = None if peak is None else board.generation + populations.index(peak)
    return outcomes.Settles(board.generation + age, populations[age], peak, peak_at, objects)
