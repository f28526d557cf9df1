"""Advancing a board until nothing more happens."""

from math import lcm
from typing import NamedTuple

from sparselife.analysis.analyze import outcomes
from sparselife.analysis.analyze.classify import DEFAULT_LIMIT
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.world import World
from sparselife.operations.examine import classified
from sparselife.operations.result import Result
from sparselife.operations.step import step

_LAP_PER_SIDE = 24  # generations: twice round, at a quarter of a cell, with a pulsar on the board
_LONGEST_LAP = 2_000_000


class Forecast(NamedTuple):
    settles_at: int | None  # a generation
    outcome: outcomes.Outcome

    @property
    def grows(self) -> bool:
        return isinstance(self.outcome, outcomes.Grows)

    @property
    def why_not(self) -> str:
        verb = "does not settle: it" if self.grows else "was not seen to settle: it is"
        return f"the board {verb} {outcomes.headline(self.outcome)}"


def settle(board: Board, limit: int | None, controls: Controls) -> Result[Board]:
    found = forecast(board, limit, controls)
    if found.settles_at is None:
        raise LifeError(found.why_not)
    result = step(board, found.settles_at - board.generation, controls)
    if result.cut_short_by:
        raise result.cut_short_by
    return result


def forecast(board: Board, limit: int | None, controls: Controls) -> Forecast:
    match found := classified(board, limit, controls):
        case outcomes.Empty() | outcomes.Repeats():
            return Forecast(board.generation, found)
        case outcomes.Dies() | outcomes.Settles():
            return Forecast(found.settles_at, found)
        case _:
            return Forecast(None, found)


def limit_with_laps(world: World) -> int | None:
    """Ships that circle a torus are proved never to meet by one whole lap, which may be long."""
    lap = _LAP_PER_SIDE * lcm(*world.sides) if world.box else 0
    return min(lap, _LONGEST_LAP) if lap > DEFAULT_LIMIT else None
