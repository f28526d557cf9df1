"""Showing, from the cells themselves, that a pattern has settled, and when it did."""

from collections.abc import Callable
from math import lcm, prod
from typing import NamedTuple

from sparselife.analysis.guesses import is_like_life
from sparselife.analysis.objects.ash import Ash
from sparselife.analysis.population_history import PopulationHistory
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board

_MOST_CELLS_TO_SORT = 5000  # into ash, in a finite world; there a cycle is much sooner shown
_MOST_TO_FOLLOW_IN_PYTHON = 200_000  # cells times generations
_TRIES_AT_ASH = 8  # after a cycle is shown: a ship may be passing something


class Settled(NamedTuple):
    ash: Ash | None  # None if the edges help to keep the cells going, or they are too many
    age: int  # by which it had settled
    span: int  # a multiple of the population's period
    lap: int | None = None  # generations after which every cell is back, if that was the proof


class Unproved(NamedTuple):
    is_span_wrong: bool  # or the objects all repeat within it, but may yet meet


def prove_settled(history: PopulationHistory, span: int, limit: int) -> Settled | Unproved:
    """Every object repeats and none will meet; or else the whole world comes round."""
    world, age = history.setting.world, history.age
    is_crowded = bool(world.box) and history.populations[-1] > _MOST_CELLS_TO_SORT
    is_plain = is_like_life(history.setting.rule)
    is_crowded |= not is_plain and history.populations[-1] * span > _MOST_TO_FOLLOW_IN_PYTHON
    ash = None if is_crowded else Ash.of(history, span)
    if ash and ash.is_final():
        return Settled(ash, age, span)
    lap = _lap(history, span, limit) if world.sides or not (ash or is_plain) else None
    if lap is None:
        return Unproved(is_span_wrong=ash is None)
    age = history.age
    tries = int(is_plain) if is_crowded else _TRIES_AT_ASH if lap > span else 0
    for _ in range(0 if ash else tries):
        if ash := Ash.of(history, span):
            break
        history.run(3 * span + 1)
    return Settled(ash, age, span, lap)


def prove_each_settled(history: PopulationHistory, longest_period: int) -> Settled | None:
    """With no common span: oscillators of many periods may take ages to repeat together."""
    age, ash = history.age, Ash.of(history, longest_period)
    return Settled(ash, age, ash.period) if ash and ash.is_final() else None


def _lap(history: PopulationHistory, span: int, limit: int) -> int | None:
    """In a bounded world, ships that miss each other for one whole lap always will."""
    rule, world, memory = history.setting
    board, stepper = Board(history.cells(), world, rule), Stepper(memory=memory)
    is_shifted = world.top_seam.shift or world.side_seam.shift
    diagonal = 2 * (prod(world.sides) if is_shifted else lcm(*world.sides))
    for lap in (span * way_round for way_round in (1, *world.sides, diagonal)):
        if lap <= max(span, limit) and stepper.step(board, lap).cells == board.cells:
            return lap
    return None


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
