"""Linear growth: a population that gains the same number of cells in every period."""

from array import array
from itertools import pairwise
from typing import NamedTuple

from sparselife.analysis import periodicity
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.world import World

# A gun may be aimed at something far off. Before growth is believed, it must have been steady
# for long enough that a slow ship could have crossed the whole pattern, or reached an edge.
_SLOWEST_SHIP_PACE = 12  # generations a cell
_LEAST_PERIODS = 8
_MOST_PERIOD_MULTIPLES = 8


class Growth(NamedTuple):
    period: int
    cells: int


def steady_growth(populations: "array[int]", start: Box, world: World) -> Growth | None:
    gains = array("q", (after - before for before, after in pairwise(populations)))
    period = periodicity.period(gains, window=max(32, len(gains) // 4))
    if period is None:
        return None
    since, gained = periodicity.onset(gains, period), sum(gains[-period:])
    diameter = max(start.width, start.height, *world.sides) + since + period
    needed = max(_SLOWEST_SHIP_PACE * diameter, _LEAST_PERIODS * period)
    return Growth(period, gained) if gained > 0 and len(gains) - since >= needed else None


def with_true_period(growth: Growth, now: Board, start: Box, stepper: Stepper) -> Growth:
    """A gun that fires two ways in turn has a longer period than its population shows."""
    board = now
    for multiple in range(1, _MOST_PERIOD_MULTIPLES + 1):
        board = stepper.step(board, growth.period)
        if board.cells.cropped(start) == now.cells.cropped(start):
            return Growth(multiple * growth.period, multiple * growth.cells)
    return growth
