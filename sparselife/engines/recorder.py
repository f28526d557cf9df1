"""Stepping that sees every generation's population, where a `Stepper` would skip over them."""

from array import array
from time import perf_counter

from sparselife.engines.base import Engine, Setting
from sparselife.engines.catalogue import ENGINES, EngineSpec
from sparselife.engines.choosing.choice import Turn
from sparselife.engines.choosing.measurements import Work
from sparselife.engines.choosing.scheduler import Scheduler
from sparselife.errors import EngineUnavailable
from sparselife.model.cells import EMPTY, Cells


class Recorder:
    """Raises `OutOfRoom` if no engine can hold the cells."""

    def __init__(self, setting: Setting, expected: int = 0) -> None:
        self.setting = setting
        self.expected = expected  # generations still to come, which may repay a costly start
        self._scheduler = Scheduler(setting, None, waits=True)
        self._preferred: EngineSpec | None = None
        self._turn: Turn | None = None
        self._work = Work()  # in this turn
        self.engine_name = ""
        self._engine: Engine | None = None  # if it holds the cells
        self._cells = EMPTY

    def load(self, cells: Cells) -> None:
        if self._engine and self._turn:
            try:
                self._engine.load(cells)
                return
            except EngineUnavailable:
                self._turn = None
        self._cells, self._engine = cells, None
        self.engine()

    def cells(self) -> Cells:
        return self._engine.cells() if self._engine else self._cells

    def prefer(self, spec: EngineSpec) -> None:
        """From now on, wherever it can record."""
        if spec is not self._preferred:
            self._preferred, self._turn = spec, None

    def record(self, generations: int) -> "array[int]":
        """Advance, and give the population after each generation."""
        populations = array("q")
        while remaining := generations - len(populations):
            engine, turn = self._take_turn(remaining)
            start = perf_counter()
            try:
                more = engine.record(remaining)
            except EngineUnavailable as error:
                self._give_up(turn, error)
                continue
            populations.extend(more)
            self._work = self._work.plus(Work(perf_counter() - start, len(more)))
            if self._work.seconds > turn.seconds:
                self._scheduler.finished(turn, self._work)
                self._turn = None
        return populations

    def engine(self) -> Engine:
        """The one that holds the cells."""
        return self._take_turn(1)[0]

    def _take_turn(self, remaining: int) -> tuple[Engine, Turn]:
        while not (self._engine and self._turn):
            cells, horizon = self.cells(), max(remaining, self.expected)
            turn = self._scheduler.recording_turn(cells, horizon, self._preferred)
            self._turn, self._work = turn, Work()
            if not self._engine or turn.offer.engine != self.engine_name:
                self._cells, self._engine, self.engine_name = cells, None, turn.offer.engine
                try:
                    engine = ENGINES[self.engine_name].build(self.setting)
                    engine.load(cells)
                    self._engine = engine
                except EngineUnavailable as error:
                    self._give_up(turn, error)
        return self._engine, self._turn

    def _give_up(self, turn: Turn, error: EngineUnavailable) -> None:
        self._cells, self._engine, self._turn = self.cells(), None, None
        self._scheduler.finished(turn, self._work)
        self._scheduler.failed(turn.offer, error)
