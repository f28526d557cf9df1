"""The solver's tasks. Each gives its findings as they come, and the last one stands."""

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from sparselife.model.geometry import Cell, Motion
from sparselife.model.world import World
from sparselife.search.sat import predecessor
from sparselife.search.sat.cadical import Solver
from sparselife.search.sat.formula import Formula, clamped
from sparselife.search.sat.framings import Framing
from sparselife.search.sat.predecessor import Site
from sparselife.search.sat.repeaters import repeater

# Spent on proving that no margin would help. That may never end, and `NONE` is an answer too.
_LOOSER_ROUNDS = 20


class Answer(Enum):
    FOUND = auto()
    NONE = auto()  # within the margin or the box
    NONE_AT_ALL = auto()  # whatever the margin
    TIMEOUT = auto()


class Finding(NamedTuple):
    answer: Answer
    cells: Sequence[Cell] = ()
    is_smallest: bool = False  # proved so


def find_ancestor(site: Site, generations: int, smallest: bool) -> Iterator[Finding]:
    looser = partial(predecessor.partial_ancestor, site, generations)
    return _findings(site, predecessor.ancestor(site, generations), looser, smallest)


def find_still_life(site: Site) -> Iterator[Finding]:
    looser = partial(predecessor.partial_still_life, site)
    return _findings(site, predecessor.still_life(site), looser, smallest=True)


def _findings(
    site: Site, formula: Formula, looser: Callable[[], Formula], smallest: bool
) -> Iterator[Finding]:
    """Ever smaller answers to the formula. If there are none, the looser one is tried: an answer
    with any margin would solve that."""
    solver = Solver(formula, tries_dead_first=True)
    if solver.is_solvable():
        yield (best := Finding(Answer.FOUND, solver.answer()))
        if smallest:
            for cells in solver.smaller_answers(best.cells):
                yield (best := Finding(Answer.FOUND, cells))
            yield best._replace(is_smallest=True)
        return
    del solver  # before the next one takes as much memory
    yield Finding(Answer.NONE)
    fills_the_world = clamped(site.box, site.world) == site.world.box
    if fills_the_world or Solver(looser()).is_solvable(_LOOSER_ROUNDS) is False:
        yield Finding(Answer.NONE_AT_ALL)


def find_repeater(
    table: int, world: World, framings: list[Framing], repeat: Motion
) -> Iterator[Finding]:
    for framing in framings:
        solver = Solver(repeater(table, world, framing, repeat))
        if solver.is_solvable():
            yield Finding(Answer.FOUND, solver.answer())
            return
    yield Finding(Answer.NONE)
