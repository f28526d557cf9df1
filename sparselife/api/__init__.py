"""The public Python API. Everything here is a promise, so there is little of it."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from functools import cached_property

from sparselife.analysis.analyze import classify
from sparselife.analysis.analyze.report import Analysis, report
from sparselife.analysis.census import workers
from sparselife.analysis.census.summary import Census, conclude
from sparselife.analysis.census.totals import CensusTotals
from sparselife.api.problems import public, warn
from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.formats import limits
from sparselife.model import placement
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.rule import Rule
from sparselife.model.world import World
from sparselife.render.picture import GifOptions
from sparselife.storage import saving, sources
from sparselife.support import numerals, paths

__all__ = ["Analysis", "Census", "Life", "analyze", "census"]


class Life:
    """An immutable board. `size` and `rule` are written as for the commands of those names."""

    @public
    def __init__(
        self, cells: Iterable[tuple[int, int]] = (), *, size: str = "80x40", rule: str = "B3/S23"
    ) -> None:
        """Cells wrap on joined sides; one past a dead edge is an error."""
        if isinstance(cells, str):
            raise TypeError("cells are (x, y) pairs; for a name or RLE, use Life.load")
        world = _world(size)
        given = Cells.of((operator.index(x), operator.index(y)) for x, y in cells)
        if not world.covers(given.bounds) and None in map(world.wrap, given):
            raise LifeError(f"a cell is past the edge of the world, which is {world}")
        self._board = Board(world.wrapped(given), world, _rule(rule))
        self._warm: list[Stepper] = []  # at most one, which `step` hands on to its result

    @classmethod
    def _of(cls, board: Board, *warm: Stepper) -> Life:
        life = cls.__new__(cls)
        life._board, life._warm = board, list(warm)
        return life

    @classmethod
    @public
    def load(
        cls, source: str | os.PathLike[str], *, size: str | None = None, rule: str | None = None
    ) -> Life:
        """As the command `load`, after `size` and `rule`. Warnings go through `warnings`."""
        choices = placement.Choices(
            None if size is None else _world(size), None if rule is None else _rule(rule)
        )
        if isinstance(source, str):
            pattern = sources.find(source).pattern
        else:
            pattern = sources.read_file(paths.user_path(os.fspath(source)))
        board, notes = placement.board_for(pattern, choices)
        warn(notes)
        return cls._of(board)

    @public
    def step(self, generations: int = 1) -> Life:
        """The board this many generations later."""
        generations = operator.index(generations)
        if not 0 <= generations <= numerals.MAX_COUNT:
            raise LifeError("a step is from 0 to 2^256 generations")
        try:
            stepper = self._warm.pop()  # in one move, so two threads never share it
        except IndexError:
            stepper = Stepper()
        return self._of(stepper.step(self._board, generations), stepper)

    @public
    def save(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """As the command `save`, to a file."""
        if path == "-":
            raise LifeError("`-` is not a file here; give a path")
        target = saving.target(os.fspath(path), format)
        saving.save(self._board, target, GifOptions())
        warn(saving.losses(self._board, target.format))

    @cached_property
    @public
    def cells(self) -> frozenset[tuple[int, int]]:
        limits.check_listable(self._board.cells, "a set")
        return frozenset(self._board.cells)

    @property
    def population(self) -> int:
        return self._board.population

    @property
    def generation(self) -> int:
        return self._board.generation

    @property
    def bounds(self) -> tuple[int, int, int, int] | None:
        """Left, top, right and bottom of the live cells, inclusive."""
        box = self._board.cells.bounds
        return (box.left, box.top, box.right, box.bottom) if box else None

    @property
    def rule(self) -> str:
        return str(self._board.rule)

    @property
    def grid(self) -> str | None:
        """The world in Golly's notation, such as `T80,40`; None for the plane."""
        return self._board.world.grid

    def _identity(self) -> tuple[object, ...]:
        return self._board.cells, self.grid, self.rule, self.generation

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if isinstance(other, Life) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __reduce__(self) -> tuple[object, ...]:
        return self._of, (self._board,)  # a warm engine cannot be copied or pickled

    def __repr__(self) -> str:
        board = self._board
        return f"<Life gen {board.generation} pop {board.population} {board.rule} {board.world}>"


@public
def analyze(pattern: Life | str | os.PathLike[str], *, limit: int | None = None) -> Analysis:
    """As the command `analyze`: a board in its own world, or a source on the plane."""
    if limit is not None and operator.index(limit) < 1:
        raise LifeError("a limit is at least 1")
    life = pattern if isinstance(pattern, Life) else Life.load(pattern, size="inf")
    return report(classify.classify(life._board, limit, Stepper().memory, lambda age: None))


@public
def census(
    soups: int,
    *,
    seed: str | None = None,
    rule: str = "B3/S23",
    jobs: int = 1,
    scheduler: str | None = None,
) -> Census:
    """As the command `census`. More jobs than one need `if __name__ == "__main__":` around it."""
    if operator.index(soups) < 1 or operator.index(jobs) < 1:
        raise LifeError("a census needs at least one soup and one job")
    seed, totals = workers.new_seed() if seed is None else seed, CensusTotals()
    workers.run(totals, _rule(rule), seed, soups, jobs, scheduler)
    return conclude(totals, _rule(rule), seed)


def _world(size: str) -> World:
    if not isinstance(size, str):
        raise TypeError(f'a size is text such as "80x40" or "inf", not {type(size).__name__}')
    if size.strip().lower() == "fit":
        raise LifeError("there is no terminal to fit here; give a size such as 80x40")
    return World.parse(size)


def _rule(rule: str) -> Rule:
    if not isinstance(rule, str):
        raise TypeError(f'a rule is text such as "B3/S23", not {type(rule).__name__}')
    return Rule.parse(rule)
