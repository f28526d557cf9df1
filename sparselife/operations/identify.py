"""The objects on a board."""

from typing import NamedTuple

from sparselife.analysis.analyze.classify import classify
from sparselife.analysis.analyze.outcomes import Repeats
from sparselife.analysis.objects import inventory
from sparselife.analysis.objects.inventory import Thing
from sparselife.analysis.objects.names import name_of
from sparselife.engines.controls import Controls
from sparselife.model.board import Board
from sparselife.operations.result import Result

_LONGEST_WATCH = 4096  # generations, for a board to repeat as a whole


class Sighting(NamedTuple):
    """The keys of `objects --json`."""

    name: str | None
    apgcode: str | None
    x: int
    y: int
    width: int
    height: int
    population: int
    period: int | None
    dx: int | None
    dy: int | None


def things(board: Board, controls: Controls) -> list[Thing]:
    with controls.progress("cells", board.population) as show:
        return inventory.things_on(board.clocked(), controls.memory, show)


def objects(board: Board, controls: Controls) -> Result[list[Sighting]]:
    return Result([sighting(thing, board) for thing in things(board, controls)])


def sighting(thing: Thing, board: Board) -> Sighting:
    box, orbit = thing.box, thing.orbit
    where = *inventory.corner_of(thing, board), box.width, box.height, len(thing.states)
    if orbit is None:
        return Sighting(None, None, *where, None, None, None)
    name = name_of(orbit.apgcode, orbit.rule)
    return Sighting(name, orbit.apgcode, *where, orbit.period, orbit.dx, orbit.dy)


def apgcode(board: Board, controls: Controls) -> str | None:
    """Of the whole board, if it repeats."""
    found = as_it_repeats(board, controls)
    return found.apgcode if found else None


def as_it_repeats(board: Board, controls: Controls) -> Repeats | None:
    with controls.progress("generations", _LONGEST_WATCH) as show:
        found = classify(board.clocked(), _LONGEST_WATCH, controls.memory, show)
    return found if isinstance(found, Repeats) else None
