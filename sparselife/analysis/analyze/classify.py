"""`analyze`: what a pattern is, or what becomes of it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from sparselife.analysis import periodicity, settling
from sparselife.analysis.analyze import growth
from sparselife.analysis.analyze.motion import Motion, find_motion
from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.ash import Ash, can_travel
from sparselife.analysis.objects.clusters import shape_of
from sparselife.analysis.objects.names import name_of
from sparselife.analysis.objects.orbits import Orbit
from sparselife.analysis.population_history import PopulationHistory
from sparselife.engines.base import DEFAULT_MEMORY, Setting
from sparselife.engines.stepper import Stepper
from sparselife.errors import OutOfRoom
from sparselife.model import seams
from sparselife.model.board import Board

DEFAULT_LIMIT = 100_000
RUNAWAY = 20_000  # cells; with no limit given, a pattern is not followed far past this
_MOST_TO_NAME = 200_000  # cells over all phases
_WIDEST_TO_NAME = 2_000


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The keys of `analyze --json`. One that does not apply is None."""

    kind: str
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    settles_at: int | None = None
    population: int | None = None
    peak: int | None = None
    peak_at: int | None = None
    objects: dict[str, int] | None = None
    growth: int | None = None
    examined: int | None = None


def analyze(
    board: Board,
    limit: int | None = None,
    memory: int = DEFAULT_MEMORY,
    watch: Callable[[int], None] = lambda age: None,
) -> Analysis:
    if not board.cells:
        return Analysis(kind="empty", examined=0)
    # Most questions are answered at the first look, which is too short to start the compiler for.
    history = PopulationHistory(Setting(board.rule, board.world, memory), settling.FIRST_LOOK)
    with suppress(OutOfRoom):
        history.start(board.cells)
        if found := _follow(board, history, limit, watch):
            return found
    return Analysis(kind="undecided", examined=min(history.age, limit or DEFAULT_LIMIT))


def _follow(
    board: Board, history: PopulationHistory, limit: int | None, watch: Callable[[int], None]
) -> Analysis | None:
    stepper, box = Stepper(memory=history.setting.memory), board.cells.bounds
    prover = settling.Prover(history, limit or DEFAULT_LIMIT)
    populations, world = history.populations, board.world
    assert box
    for _ in settling.looks(history, limit or DEFAULT_LIMIT):
        watch(history.age)
        if populations[-1] == 0:
            return Analysis(kind="dies", settles_at=board.generation + populations.index(0))
        if span := prover.span():
            is_rhythmic_from_start = periodicity.onset(populations, span) == 0
            motion = find_motion(board, span, stepper) if is_rhythmic_from_start else None
            if motion and can_travel(motion.dx, motion.dy, world):
                return _periodic(board, motion, history)
            settled = prover.attempt(span)
        elif not world.box and (steady := growth.steady_growth(populations, box, world)):
            now = board._replace(cells=history.cells())
            period, gain = growth.with_true_period(steady, now, box, stepper)
            return Analysis(kind="grows", period=period, growth=gain, examined=history.age)
        else:
            settled = prover.attempt_without_rhythm(box)
        if settled:
            return _settled(board, settled, history, stepper)
        history.recorder.expected = (limit or DEFAULT_LIMIT) - history.age
        has_run_away = not world.box and max(populations) > RUNAWAY + 4 * populations[0]
        if has_run_away and limit is None:
            break
    return None


def _settled(
    board: Board, settled: settling.Settled, history: PopulationHistory, stepper: Stepper
) -> Analysis:
    populations, ash = history.populations, settled.ash
    # The ash may have a longer period than was watched, and then a peak that was not seen.
    is_all_seen = not ash or ash.age + ash.period <= history.age
    is_rhythmic = is_all_seen and not (ash and settled.span % ash.period)
    earliest = periodicity.onset(populations, settled.span) if is_rhythmic else 0
    age = settling.settling_age(board, settled, earliest, stepper)
    objects = ash.objects() if ash else None
    if age == 0 and ash and not is_rhythmic and not any(piece[2].moves for piece in ash.pieces):
        return Analysis(kind="oscillator", period=ash.period, dx=0, dy=0, objects=objects)
    # Ships that merely circle a torus in different directions are not one oscillator.
    multiple = settled.span if ash or not settled.lap else settled.lap
    if age == 0 and is_rhythmic and (motion := find_motion(board, multiple, stepper)):
        return _periodic(board, motion, history)
    peak = max(populations)
    return Analysis(
        kind="settles",
        settles_at=board.generation + age,
        population=populations[age],
        peak=peak if is_all_seen else None,
        peak_at=board.generation + populations.index(peak) if is_all_seen else None,
        objects=objects,
    )


def _periodic(board: Board, motion: Motion, history: PopulationHistory) -> Analysis:
    apgcode = objects = None
    if board.population * motion.period <= _MOST_TO_NAME:
        ash = Ash.of(history, motion.period)
        orbit = _whole_orbit(board, motion, ash)
        if orbit and max(orbit.box.width, orbit.box.height) <= _WIDEST_TO_NAME:
            apgcode = orbit.apgcode
        objects = ash.objects() if ash and len(ash.apgcodes()) > 1 else None
    return Analysis(
        kind=motion.kind,
        period=motion.period,
        dx=motion.dx,
        dy=motion.dy,
        speed=motion.speed,
        apgcode=apgcode,
        name=name_of(apgcode, board.rule) if apgcode else None,
        objects=objects,
    )


def _whole_orbit(board: Board, motion: Motion, ash: Ash | None) -> Orbit | None:
    """All the cells as one pattern of the plane, if the edges make no difference to them."""
    if ash and len(ash.pieces) == 1:
        orbit: Orbit | None = ash.pieces[0][2]
    else:
        whole = seams.gathered(board.cells, board.world)
        assert whole.bounds
        if max(whole.bounds.width, whole.bounds.height) > _WIDEST_TO_NAME:
            return None
        orbit = orbits.find(shape_of(whole.moved_to(0, 0)), board.rule, motion.period)
        if orbit and not orbit.holds_in(board.world, whole.bounds.left, whole.bounds.top):
            return None
    return orbit if orbit and orbit.period == motion.period else None
