"""Growth without end, as far as evidence can show it.

The populations suggest a `trend`, and perhaps a `mechanism` accounts for it. But a gun may be aimed
at something far off. So the board leaps on until all that is in it has had time to meet, and must
then have the very population that the trend foretold.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sparselife.analysis import limits
from sparselife.analysis.mechanism import Mechanism, clear_by, mean_population, mechanism_of
from sparselife.analysis.orbit import Object
from sparselife.analysis.separation import Counts, apgcodes, by_frequency, objects_on
from sparselife.analysis.trend import CODED_LAPS, Trend, code_of, trend_of
from sparselife.engines.stepper import Recorder, Stepper, Watcher
from sparselife.model.board import Board
from sparselife.model.world import PLANE

# With no mechanism to say what moves how, a slow ship must have had time to cross the pattern.
_SLOWEST_SHIP_PACE = 12  # generations a cell
_LAPS = {1: 4, 2: 5}  # for which a trend of each order must hold, to be worth the leap


class Grows(NamedTuple):
    trend: Trend
    mechanism: Mechanism | None
    examined: int  # generations
    populations: Sequence[int]  # of the first ones
    apgcode: str | None = None
    emits: Counts | None = None  # in a period

    @property
    def period(self) -> int | None:
        """That of the mechanism, or else of the population. Quadratic growth has none."""
        if self.mechanism:
            return self.mechanism.motion.period
        return self.trend.lag if self.trend.order == 1 else None

    @property
    def growth(self) -> int | float | None:
        """The cells that it gains in a period, on average."""
        if self.period is None:
            return None
        mean = self.trend.gain * self.period / self.trend.lag
        return int(mean) if mean.denominator == 1 else float(mean)


def steady_growth(run: Recorder, limit: int, watch: Watcher) -> Grows | None:
    """Return how a board grows, if that can be borne out within a limit of generations."""
    populations, start = run.populations[:], run.first.cells.box
    if run.age < min(max(start.width, start.height), limit):  # its parts have hardly met
        return None
    trends = (trend_of(populations, order, laps, limit) for order, laps in _LAPS.items())
    if not (trend := next(filter(None, trends), None)):
        return None
    board, age, stepper, found = run.board, run.age, Stepper(memory=run.memory), None
    is_separable = board.world == PLANE and board.rule.range <= limits.SEPARATED_RANGE
    diameter = max(start.width, start.height, *board.world.sides) + trend.onset + trend.lag // 4
    while True:
        if trend.order == 1 and is_separable and board.population <= limits.SEPARATED_CELLS:
            likely = found and found.motion
            found = mechanism_of(board, trend, stepper, lambda _: watch(run.age), likely)
        needed = trend.onset + _SLOWEST_SHIP_PACE * diameter
        needed = clear_by(found, start, trend.onset, age) if found else needed
        if needed <= age:
            return Grows(trend, found, age, populations)
        if needed > limit:
            return None
        board, age = stepper.step(board, needed - age, lambda _: watch(run.age)), needed
        if board.population != trend.foretold(populations, age):
            return None


def described(found: Grows, start: Board, stepper: Stepper, watch: Watcher) -> Grows:
    """Return linear growth with its code, and with what it emits."""
    if found.trend.order > 1:
        return found
    emits = Counter[str]()
    for (code, _), count in found.mechanism.emits.items() if found.mechanism else ():
        emits[code] += count
    emits = emits or _gained(start, found, stepper, watch)
    return found._replace(apgcode=_code(found), emits=by_frequency(emits) or None)


def _code(found: Grows) -> str | None:
    """Return the `yl` code. As in the census, debris that oscillates has no part in it."""
    trend, series = found.trend, list(found.populations)
    ages = range(len(series), len(series) + CODED_LAPS * trend.lag)  # more than were recorded
    series += (trend.foretold(found.populations, age) for age in ages)
    for each in found.mechanism.debris if found.mechanism else ():
        assert each.orbit
        sizes = [phase.population for phase in each.orbit.phases]
        if len(set(sizes)) > 1:
            series = [n - sizes[(t - found.examined) % len(sizes)] for t, n in enumerate(series)]
    alone = trend_of(series[trend.onset :])
    return alone and code_of(series, alone.lag)


def _gained(start: Board, found: Grows, stepper: Stepper, watch: Watcher) -> Counter[str]:
    """Return the objects that a board with no one mechanism gains, if they are all its growth."""
    seen, board = list[list[Object]](), start
    for generations in (len(found.populations), found.trend.lag):
        board = stepper.step(board, generations, watch)
        if board.population > limits.EMITTING_CELLS or board.rule.range > limits.SEPARATED_RANGE:
            return Counter()
        seen.append(objects_on(board, stepper.memory, watch, spans=[0]))
    before, after = (Counter(apgcodes(each)) for each in seen)
    is_all = (
        before <= after and mean_population(seen[1]) - mean_population(seen[0]) == found.trend.gain
    )
    return after - before if is_all else Counter()
