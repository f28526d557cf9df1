"""A board, for Python."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable
from functools import cached_property

from sparselife.api.arguments import UNCHOSEN_SIZE, rule_of, world_of
from sparselife.api.problems import public, value_of
from sparselife.api.warm_engines import WarmStepper
from sparselife.engines.controls import Controls
from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.formats import limits
from sparselife.formats.facts import ReadOptions
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import Cells
from sparselife.operations.load import Choices, load
from sparselife.operations.save import save
from sparselife.operations.step import step
from sparselife.render.picture import GifOptions
from sparselife.storage import saving, sources
from sparselife.support import numerals, paths


class Life:
    """An immutable board. `size` and `rule` are written as for the commands of those names."""

    @public
    def __init__(
        self,
        cells: Iterable[tuple[int, int]] = (),
        *,
        size: str = UNCHOSEN_SIZE,
        rule: str = "B3/S23",
    ) -> None:
        """Cells wrap on joined sides; one past a dead edge is an error."""
        if isinstance(cells, str):
            raise TypeError("cells are (x, y) pairs; for a name or RLE, use Life.load")
        world = world_of(size)
        given = Cells.of((operator.index(x), operator.index(y)) for x, y in cells)
        if not world.covers(given.bounds) and None in map(world.wrap, given):
            raise LifeError(f"a cell is past the edge of the world, which is {world}")
        wrapping = Wrapping.WATCHED if world.covers(given.bounds) else Wrapping.CROSSED
        wrapping = wrapping if size is UNCHOSEN_SIZE else Wrapping.CHOSEN
        self._board = Board(world.wrapped(given), world, rule_of(rule), wrapping=wrapping)
        world.check_range(self._board.rule.range)
        self._warm = WarmStepper()

    @classmethod
    def _of(cls, board: Board, stepper: Stepper | None = None) -> Life:
        life = cls.__new__(cls)
        life._board, life._warm = board, WarmStepper(stepper)
        return life

    @classmethod
    @public
    def load(
        cls,
        source: str | os.PathLike[str],
        *,
        size: str | None = None,
        rule: str | None = None,
        live: str | None = None,
        states: bool = False,
    ) -> Life:
        """As the command `load`, after `size` and `rule`. Warnings go through `warnings`."""
        choices = Choices(
            None if size is None else world_of(size), None if rule is None else rule_of(rule)
        )
        options = ReadOptions(live, choices.rule, states)
        if isinstance(source, str):
            pattern = sources.find(source, options=options).pattern
        else:
            pattern = sources.read_file(paths.user_path(os.fspath(source)), options)
        return cls._of(value_of(load(pattern, choices)))

    @public
    def step(self, generations: int = 1) -> Life:
        """The board this many generations later."""
        generations = operator.index(generations)
        if not 0 <= generations <= numerals.MAX_COUNT:
            raise LifeError("a step is from 0 to 2^256 generations")
        stepper = self._warm.take()
        return self._of(
            value_of(step(self._board, generations, Controls.unwatched(stepper))), stepper
        )

    @public
    def save(self, path: str | os.PathLike[str], *, format: str | None = None) -> None:
        """As the command `save`, to a file."""
        if path == "-":
            raise LifeError("`-` is not a file here; give a path")
        target = saving.target(os.fspath(path), format)
        value_of(save(self._board, target, GifOptions(), Controls.unwatched()))

    @property
    @public
    def cells(self) -> frozenset[tuple[int, int]]:
        return self._cells

    @cached_property
    def _cells(self) -> frozenset[tuple[int, int]]:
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
