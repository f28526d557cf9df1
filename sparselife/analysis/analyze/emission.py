"""What a gun, a rake or a puffer gives off."""

from collections import Counter
from collections.abc import Callable

from sparselife.analysis.analyze.outcomes import Grows, Objects
from sparselife.analysis.objects.ash import by_frequency
from sparselife.analysis.objects.clusters import MAX_RANGE
from sparselife.analysis.objects.inventory import things_on
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board

_MOST_CELLS = 50_000


def emitted(
    start: Board, growth: Grows, stepper: Stepper, watch: Callable[[int], None]
) -> Objects | None:
    """The objects that a clocked board gains in one period, if two periods in a row agree.

    The engine is in the same phase each time, so whatever is counted in it cancels out.
    """
    counts, board = list[Counter[str]](), start
    for generations in (growth.examined, growth.period, growth.period):
        board = stepper.step(board, generations, watch)
        if board.population > _MOST_CELLS or board.rule.range > MAX_RANGE:
            return None
        things = things_on(board, stepper.memory, watch, joins_parts=False)
        counts.append(Counter(thing.orbit.apgcode for thing in things if thing.orbit))
    first, second, third = counts
    is_steady = second - first == third - second and first <= second <= third
    return by_frequency(second - first) or None if is_steady else None
