"""The objects on a board."""

from typing import NamedTuple

from sparselife.analysis.objects import inventory
from sparselife.analysis.objects.inventory import Thing
from sparselife.analysis.objects.names import name_of
from sparselife.engines.controls import Controls
from sparselife.model.board import Board
from sparselife.operations.result import Result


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
