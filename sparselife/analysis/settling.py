"""Following a pattern until it has settled, and finding out when that happened."""

from collections.abc import Callable, Iterator
from itertools import cycle
from math import lcm, prod
from typing import NamedTuple

from sparselife.analysis import periodicity
from sparselife.analysis.objects.ash import Ash
from sparselife.analysis.population_history import PopulationHistory
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.world import PLANE

FIRST_LOOK, _LONGEST_RUN = 256, 2048
_CROWD = 5000  # cells
_SPARKS = 16  # cells that an oscillator may reach beyond the phase that it was drawn in
_SHIP_PERIOD = 4  # of the common ships, whose populations hide it
# A period can be any multiple of the population's, so each failure tries another.
_MULTIPLES = (1, 1, 2, 3, 1, 5, 7, 4, 6, 1, 9, 11, 13, 8, 10, 12, 14, 15, 16)


class Settled(NamedTuple):
    ash: Ash | None  # None if the edges are part of what keeps the cells going
    age: int  # by which it had settled
    span: int  # a multiple of the population's period
    lap: int | None = None  # generations after which every cell is back, if that was the proof


def looks(history: PopulationHistory, limit: int) -> Iterator[None]:
    """Run the history up to the limit, pausing at growing intervals."""
    while True:
        run = min(max(FIRST_LOOK, history.age // 2), _LONGEST_RUN, limit - history.age)
        if history.populations[-1] > 100_000:
            run = min(run, FIRST_LOOK)
        history.run(max(run, 0))
        is_last = history.age >= limit
        yield
        if is_last:
            return


class Prover:
    """Tries, at each look, to show that a history has settled."""

    def __init__(self, history: PopulationHistory, limit: int) -> None:
        self._history, self._limit = history, limit
        self._next_guess = 4 * FIRST_LOOK
        self._multiples = cycle(_MULTIPLES)
        self._multiple = next(self._multiples)

    def span(self) -> int | None:
        """A likely multiple of every period on the board, if the population repeats."""
        period = periodicity.period(self._history.populations)
        return period and lcm(period, _SHIP_PERIOD) * self._multiple

    def attempt(self, span: int) -> Settled | None:
        history, age = self._history, self._history.age
        # In a finite world the quick engines can tell; sorting a crowded one into ash is slow.
        is_crowded = bool(history.setting.world.box) and history.populations[-1] > _CROWD
        ash = None if is_crowded else Ash.of(history, span)
        if ash and ash.is_final():
            return Settled(ash, age, span)
        if ash is None:
            self._multiple = next(self._multiples)
        lap = self._lap(span) if history.setting.world.sides else None
        if lap is None:
            return None
        age = history.age
        for _ in range(0 if ash else 1 if is_crowded else 8):  # a ship may be passing something
            if ash := Ash.of(history, span):
                break
            history.run(3 * span + 1)
        return Settled(ash, age, span, lap)

    def _lap(self, span: int) -> int | None:
        """In a bounded world, ships that miss each other for one whole lap always will."""
        history, world = self._history, self._history.setting.world
        board = Board(history.cells(), world, history.setting.rule)
        is_shifted = world.top_seam.shift or world.side_seam.shift
        diagonal = 2 * (prod(world.sides) if is_shifted else lcm(*world.sides))
        for lap in (span * way_round for way_round in (1, *world.sides, diagonal)):
            if lap <= max(span, self._limit) and Stepper().step(board, lap).cells == board.cells:
                return lap
        return None

    def attempt_without_rhythm(self, start: Box) -> Settled | None:
        """Oscillators of many periods may take ages to repeat together, but they stay in place."""
        history, age = self._history, self._history.age
        if age < self._next_guess or history.setting.world != PLANE:
            return None
        self._next_guess *= 8
        box = history.cells().bounds
        if not (box and start.grown(_SPARKS).covers(box)):
            return None
        ash = Ash.of(history, age // 2)
        return Settled(ash, age, ash.period) if ash and ash.is_final() else None


def settling_age(start: Board, settled: Settled, earliest: int, stepper: Stepper) -> int:
    """The first age, from `earliest` on, at which the board is nothing but its ash."""

    def has_settled(board: Board) -> bool:
        if settled.lap:
            return stepper.step(board, settled.lap).cells == board.cells
        assert settled.ash
        return settled.ash.at(board.generation) == board.cells

    board = stepper.step(start._replace(generation=0), min(earliest, settled.age))
    return _first(board, has_settled, settled.age, stepper)


def _first(board: Board, holds: Callable[[Board], bool], latest: int, stepper: Stepper) -> int:
    """It is nearly always within a few generations, so gallop, then halve."""
    if holds(board):
        return board.generation
    stride = 1
    while latest - board.generation > 1:
        later = stepper.step(board, min(stride, (latest - board.generation) // 2))
        if holds(later):
            latest = later.generation
        else:
            board, stride = later, 2 * stride
    return latest
