"""When to look whether a pattern has settled, and with what period. `proofs` has the last word."""

from collections.abc import Iterator
from math import lcm

from sparselife.analysis import periodicity, recurrence
from sparselife.analysis.population_history import PopulationHistory
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.rules.rule import Rule

FIRST_CHECKPOINT = 256  # generations
_LONGEST_RUN = 2048  # between two checkpoints
_HEAVY_POPULATION = 100_000  # above which the runs stay short
_SHIP_PERIOD = 4  # of the common ships, whose populations hide it
_MOST_FOR_A_GUESS = 100_000  # cells times generations, to be proved without native code
# A period can be any multiple of the population's, so each failure tries another.
_MULTIPLES = (1, 1, 2, 3, 1, 5, 7, 4, 6, 1, 9, 11, 13, 8, 10, 12, 14, 15, 16)


def checkpoints(history: PopulationHistory, limit: int) -> Iterator[None]:
    """Run up to the limit, pausing at growing intervals."""
    while True:
        longest = FIRST_CHECKPOINT if history.populations[-1] > _HEAVY_POPULATION else _LONGEST_RUN
        run = min(max(FIRST_CHECKPOINT, history.age // 2), longest, limit - history.age)
        history.run(max(run, 0))
        is_last = history.age >= limit
        yield
        if is_last:
            return


def likely_span(history: PopulationHistory, failures: int) -> int | None:
    """A likely multiple of every period on the board, if the population repeats."""
    period = periodicity.period(history.populations)
    return period and lcm(period, _SHIP_PERIOD) * _MULTIPLES[failures % len(_MULTIPLES)]


class Spans:
    """As `likely_span`; but in rules whose populations say less, the cells have their say too."""

    def __init__(self, history: PopulationHistory, stepper: Stepper) -> None:
        self._history, self._stepper, self._next_search = history, stepper, 0

    def guess(self, failures: int, is_last: bool) -> int | None:
        history, (rule, world, _) = self._history, self._history.setting
        span = likely_span(history, failures)
        if not span or is_like_life(rule):
            return span
        if is_last or history.age >= self._next_search:
            self._next_search, now = 2 * history.age, Board(history.cells(), world, rule)
            if period := recurrence.period_up_to(history.age, now, self._stepper):
                return period
        # Ships that fly apart never come round together, but are few.
        return span if history.populations[-1] * span <= _MOST_FOR_A_GUESS else None


def is_like_life(rule: Rule) -> bool:
    return rule.states == 2 and rule.range == 1
