"""What goes into a circuit and comes out of it: ships, and the unstable shapes that have names."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sparselife.analysis.names import name_of
from sparselife.analysis.orbit import Object
from sparselife.analysis.separation import cells_of, islands, objects_on
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.rules import Rule
from sparselife.model.transform import FLIPS, IDENTITY, ROTATIONS, SQUARE_SYMMETRIES
from sparselife.storage import library

_ACTIVE = ("herschel", "b-heptomino", "pi-heptomino", "r-pentomino", "century")
_SIZES = range(5, 8)  # of those
_PLACING = re.compile(r"(\S+) (\S+) (\S+)(?: --flip (\w))?(?: --rotate (\d+))?")


class Circuit(NamedTuple):
    parts: list[Object]  # that repeat where they are
    signal: Object  # a ship, or cells with no orbit


def circuit_on(board: Board, memory: int) -> Circuit:
    """Return a board on the plane as parts and a signal. A library part gets its own input."""
    parts, signals = list[Object](), list[Object]()
    for each in objects_on(board, memory):
        (parts if each.orbit and not each.motion.moves else signals).append(each)
    if not parts:
        raise LifeError("there is no circuit: nothing here is a still life or an oscillator")
    if own := not signals and _own_input(board):
        signals = [Object.of(own).followed(board.rule, 4)]
    if not signals:
        raise LifeError("there is no signal; place a glider or a Herschel on its way in")
    if not any(each.orbit for each in signals):
        signals = [Object.of(cells_of(signals))]
    if len(signals) > 1:
        raise LifeError(f"a circuit is measured with one signal, but there are {len(signals):,}")
    return Circuit(parts, signals[0])


def _own_input(board: Board) -> Cells | None:
    """Return the input of the library's part that a board is, however it has been turned."""
    for name in library.names():
        facts = library.facts_of(name)
        if "input" in facts and int(facts["population"]) == board.population:
            what, x, y, flip, turn = _PLACING.findall(facts["input"])[0]
            how = FLIPS.get(flip, IDENTITY).then(ROTATIONS[int(turn or 0)])
            signal = how.of(_drawn(what)).moved_to(int(x), int(y))
            for transform in SQUARE_SYMMETRIES:
                part = transform.of(_drawn(name))
                move = board.cells.box.left - part.box.left, board.cells.box.top - part.box.top
                if part.shifted(*move) == board.cells:
                    return transform.of(signal).shifted(*move)
    return None


def name_of_signal(signal: Object, rule: Rule) -> str | None:
    if signal.orbit:
        return name_of(signal.orbit.apgcode, rule) or signal.orbit.apgcode
    return _active_shapes().get(signal.shape)


def active_among(cells: Cells) -> Iterator[Object]:
    """Yield each Herschel, B, pi, R or century that touches none of the other cells."""
    return (each for each in islands(cells, _SIZES) if each.shape in _active_shapes())


@cache
def _active_shapes() -> dict[Cells, str]:
    return {
        transform.of(_drawn(name)).moved_to(0, 0): name
        for name in _ACTIVE
        for transform in SQUARE_SYMMETRIES
    }


def _drawn(name: str) -> Cells:
    entry = library.find(name)
    assert entry
    return entry.pattern.cells.moved_to(0, 0)
