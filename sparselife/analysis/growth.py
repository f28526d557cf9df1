"""Linear growth: a population that gains the same number of cells in every period."""

from array import array
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from sparselife.analysis import limits
from sparselife.analysis.period import onset, population_period
from sparselife.analysis.separation import Counts, apgcodes, by_frequency, objects_on
from sparselife.engines.stepper import Recorder, Stepper, Watcher
from sparselife.model.board import Board

# A gun may be aimed at something far off. Before growth is believed, it must have been steady
# for long enough that a slow ship could have crossed the whole pattern, or reached an edge.
_SLOWEST_SHIP_PACE = 12  # generations a cell
_LEAST_PERIODS = 8
_MOST_PERIOD_MULTIPLES = 8


class Grows(NamedTuple):
    period: int
    growth: int  # cells gained in a period
    examined: int  # generations
    emits: Counts | None = None  # in a period


def steady_growth(run: Recorder) -> Grows | None:
    """Return how the population grows, if it has done so steadily for long enough."""
    gains = array("q", (after - before for before, after in pairwise(run.populations)))
    period = population_period(gains, window=max(32, len(gains) // 4))
    if period is None:
        return None
    since, gained, start = onset(gains, period), sum(gains[-period:]), run.first.cells.box
    diameter = max(start.width, start.height, *run.first.world.sides) + since + period
    needed = max(_SLOWEST_SHIP_PACE * diameter, _LEAST_PERIODS * period)
    if gained <= 0 or len(gains) - since < needed:
        return None
    # A gun that fires two ways in turn has a longer period than its population shows.
    board, stepper = run.board, Stepper(memory=run.memory)
    for multiple in range(1, _MOST_PERIOD_MULTIPLES + 1):
        board = stepper.step(board, period)
        if board.cells.cropped(start) == run.board.cells.cropped(start):
            return Grows(multiple * period, multiple * gained, run.age)
    return Grows(period, gained, run.age)


def emitted(start: Board, growth: Grows, stepper: Stepper, watch: Watcher) -> Counts | None:
    """Return the objects that a board gains in one period, if two periods in a row agree.

    The engine is in the same phase each time, so whatever is counted in it cancels out.
    """
    counts, board = list[Counter[str]](), start
    for generations in (growth.examined, growth.period, growth.period):
        board = stepper.step(board, generations, watch)
        if board.population > limits.EMITTING_CELLS or board.rule.range > limits.SEPARATED_RANGE:
            return None
        counts.append(Counter(apgcodes(objects_on(board, stepper.memory, watch, spans=[0]))))
    first, second, third = counts
    is_steady = second - first == third - second and first <= second <= third
    return by_frequency(second - first) or None if is_steady else None
