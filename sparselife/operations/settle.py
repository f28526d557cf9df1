"""Advancing a board until nothing more happens."""

from math import lcm
from typing import NamedTuple

from sparselife.analysis import fate, limits
from sparselife.analysis.growth import Grows
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError, Result
from sparselife.model.board import Board
from sparselife.model.world import World
from sparselife.operations.step import step

_LAP_PER_SIDE = 24  # generations: twice round, at a quarter of a cell, with a pulsar on the board
_LONGEST_LAP = 2_000_000


class Forecast(NamedTuple):
    settles_at: int | None  # a generation
    outcome: fate.Outcome

    @property
    def grows(self) -> bool:
        return isinstance(self.outcome, Grows)

    @property
    def why_not(self) -> str:
        verb = "does not settle: it" if self.grows else "was not seen to settle: it is"
        return f"the board {verb} {fate.headline(self.outcome)}"


def settle(board: Board, limit: int | None, controls: Controls) -> Result[Board]:
    found = forecast(board, limit, controls)
    if found.settles_at is None:
        raise LifeError(found.why_not)
    result = step(board, found.settles_at - board.generation, controls)
    if result.cut_short_by:
        raise result.cut_short_by
    return result


def forecast(board: Board, limit: int | None, controls: Controls) -> Forecast:
    match found := fate.fate_of(board, limit, controls):
        case fate.Empty() | fate.Repeats():
            return Forecast(board.generation, found)
        case fate.Dies() | fate.Settles():
            return Forecast(found.settles_at, found)
        case _:
            return Forecast(None, found)


def limit_with_laps(world: World) -> int | None:
    """Ships that circle a torus are proved never to meet by one whole lap, which may be long."""
    lap = _LAP_PER_SIDE * lcm(*world.sides) if world.box else 0
    return min(lap, _LONGEST_LAP) if lap > limits.GENERATIONS else None
