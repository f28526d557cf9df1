"""What is on a board now: each object as it would go on alone, whatever it is about to hit."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from sparselife.analysis.objects.clusters import (
    Cluster,
    check_separable,
    clusters,
    flood,
    states_of,
)
from sparselife.analysis.objects.orbits import Orbit, Piece
from sparselife.analysis.objects.repeating import orbit_of
from sparselife.analysis.population_history import PopulationHistory
from sparselife.engines.base import Setting
from sparselife.engines.tallies import States, next_states
from sparselife.errors import LifeError, OutOfRoom
from sparselife.model.board import Board
from sparselife.model.geometry import Box, Cell
from sparselife.model.world import PLANE
from sparselife.support.text import brief

_MOST_CELLS = 1_000_000
_SPANS = (8, 32, 128)  # generations in which the parts of one oscillator are seen to touch


class Thing(NamedTuple):
    states: States  # in one piece, so that some may lie beyond a joined edge
    piece: Piece | None  # None if it does not repeat

    @property
    def box(self) -> Box:
        return Box.around(self.states)

    @property
    def orbit(self) -> Orbit | None:
        return self.piece[2] if self.piece else None

    def at(self, generation: int) -> States:
        assert self.piece
        x, y, orbit = self.piece
        return orbit.at(generation, x, y)


def things_on(
    board: Board, memory: int, watch: Callable[[int], None], joins_parts: bool = True
) -> list[Thing]:
    """In reading order. The board is clocked; `watch` is told of the cells that are sorted."""
    if board.population > _MOST_CELLS:
        cause = f"{brief(board.population)} cells are too many to tell apart"
        raise LifeError(f"{cause}; the most is {_MOST_CELLS:,}")
    check_separable(board.rule)
    live, things, restless, done = board.cells.states(), list[Thing](), list[States](), 0
    for cluster in clusters(live, live.keys(), board.rule, board.world):
        states = _states(cluster, board)
        found = _objects_in(states, board)
        things += found
        restless += [] if found else [states]
        watch(done := done + len(states))

    # The parts of a shuttle lie well apart, and only together do they repeat.
    for whole in _wider_clusters(board, restless, memory) if joins_parts else ():
        if found := _objects_in(whole, board):
            taken = set(map(board.world.wrap, whole))
            things = [each for each in things if _key(each.states, board) not in taken] + found
            restless[:] = [each for each in restless if _key(each, board) not in taken]
        watch(done)
    things += chain.from_iterable(_side_by_side(states, board) for states in restless)
    return sorted(things, key=lambda thing: corner_of(thing, board)[::-1])


def corner_of(thing: Thing, board: Board) -> Cell:
    corner = thing.box[:2]
    return board.world.wrap(corner) or corner


def _key(states: States, board: Board) -> Cell | None:
    return board.world.wrap(next(iter(states)))


def _states(cluster: Cluster, board: Board) -> States:
    left, top, shape = cluster
    return {(left + x, top + y): n for (x, y), n in states_of(shape, board.rule).items()}


def _objects_in(states: States, board: Board) -> list[Thing]:
    """There are none unless the cells repeat."""
    piece = orbit_of(states, board.rule)
    if piece is None:
        return []
    x, y, orbit = piece
    # A ship on its way to a wall is still a ship; but what stays there is ruled by the wall.
    if not orbit.moves and not orbit.holds_in(board.world, x, y):
        return []
    parts = ((x + dx, y + dy, part) for dx, dy, part in orbit.objects)
    return [Thing(part[2].at(0, *part[:2]), part) for part in parts]


def _wider_clusters(board: Board, restless: list[States], memory: int) -> Iterator[States]:
    """All that the cells which are still restless come near in ever longer times."""
    for span in _SPANS:
        sizes = {_key(states, board): len(states) for states in restless}
        if not sizes:
            return
        history = PopulationHistory(Setting(board.rule, board.world, memory), span)
        try:
            history.start(board.cells)
            found = history.clusters(span) or []
        except OutOfRoom:
            return
        for states in (_states(cluster, board) for cluster in found):
            inside = sizes.keys() & map(board.world.wrap, states)
            if inside and len(states) > min(map(sizes.__getitem__, inside)):
                yield states


def _side_by_side(states: States, board: Board) -> list[Thing]:
    """Objects that are close, but have not acted on each other yet; or else one restless thing."""
    remaining, rule, found = set(states), board.rule, list[Thing]()
    while remaining:
        touching = {
            c: states[c] for c in flood(next(iter(remaining)), remaining, PLANE, rule.range)
        }
        objects = _objects_in(touching, board) if len(touching) < len(states) else []
        if not objects:
            return [Thing(states, None)]
        found += objects
    following = {cell: n for thing in found for cell, n in thing.at(1).items()}
    return found if following == next_states(states, rule, PLANE) else [Thing(states, None)]
