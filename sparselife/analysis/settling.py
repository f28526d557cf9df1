"""Following a pattern until it has settled, and finding out when that happened."""

from collections.abc import Callable, Iterator
from itertools import cycle
from math import lcm
from typing import NamedTuple

from sparselife.analysis import rhythm
from sparselife.analysis.ash import Ash
from sparselife.analysis.tracks import Track
from sparselife.board import Board
from sparselife.engines.stepper import Stepper

FIRST_LOOK, _LONGEST_RUN = 256, 2048
_SHIP_PERIOD = 4  # of the common ships, whose populations hide it
# A period can be any multiple of the population's, so each failure tries another.
_MULTIPLES = (1, 1, 2, 3, 1, 5, 7, 4, 6, 1, 9, 11, 13, 8, 10, 12, 14, 15, 16)


class Settled(NamedTuple):
    ash: Ash | None  # None if the edges are part of what keeps the cells going
    age: int  # by which it had settled
    span: int  # a multiple of the population's period
    lap: int | None = None  # generations after which every cell is back, if that was the proof


def looks(track: Track, limit: int) -> Iterator[None]:
    """Run the track up to the limit, pausing at growing intervals."""
    while True:
        run = min(max(FIRST_LOOK, track.age // 2), _LONGEST_RUN, limit - track.age)
        if track.populations[-1] > 100_000:
            run = min(run, FIRST_LOOK)
        track.run(max(run, 0))
        is_last = track.age >= limit
        yield
        if is_last:
            return


class Prover:
    """Tries, at each look, to show that a track has settled."""

    def __init__(self, track: Track, limit: int) -> None:
        self._track, self._limit = track, limit
        self._multiples = cycle(_MULTIPLES)
        self._multiple = next(self._multiples)

    def span(self) -> int | None:
        """A likely multiple of every period on the board, if the population repeats."""
        period = rhythm.period(self._track.populations)
        return period and lcm(period, _SHIP_PERIOD) * self._multiple

    def attempt(self, span: int) -> Settled | None:
        track, age = self._track, self._track.age
        ash = Ash.of(track, span)
        if ash and ash.is_final():
            return Settled(ash, age, span)
        if ash is None:
            self._multiple = next(self._multiples)
        return self._comes_round(span, ash) if track.setting.world.sides else None

    def _comes_round(self, span: int, ash: Ash | None) -> Settled | None:
        """In a bounded world, ships that miss each other for one whole lap always will."""
        track, world = self._track, self._track.setting.world
        board = Board(track.cells(), world, track.setting.rule)
        for lap in (span, span * 2 * lcm(*world.sides)):
            if lap <= max(span, self._limit) and board.step(lap).cells == board.cells:
                age = track.age
                for _ in range(8):  # a ship may be passing something just now
                    track.run(0 if ash else 3 * span + 1)
                    ash = ash or Ash.of(track, span)
                return Settled(ash, age, span, lap)
        return None


def settling_age(start: Board, settled: Settled, earliest: int, stepper: Stepper) -> int:
    """The first age, from `earliest` on, at which the board is nothing but its ash."""

    def has_settled(board: Board) -> bool:
        if settled.lap:
            return board.step(settled.lap, stepper).cells == board.cells
        assert settled.ash
        return settled.ash.at(board.generation) == board.cells

    board = start._replace(generation=0).step(min(earliest, settled.age), stepper)
    return _first(board, has_settled, settled.age, stepper)


def _first(board: Board, holds: Callable[[Board], bool], latest: int, stepper: Stepper) -> int:
    """It is nearly always within a few generations, so gallop, then halve."""
    if holds(board):
        return board.generation
    stride = 1
    while latest - board.generation > 1:
        later = board.step(min(stride, (latest - board.generation) // 2), stepper)
        if holds(later):
            latest = later.generation
        else:
            board, stride = later, 2 * stride
    return latest
