"""Advances cells by any number of generations, with whichever engines suit them."""

from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from sparselife import interrupts
from sparselife.engines.base import DEFAULT_MEMORY, Engine, Setting
from sparselife.engines.catalogue import STEADY, EngineSpec
from sparselife.engines.choice import Chooser
from sparselife.engines.cycles import CycleFinder
from sparselife.errors import EngineUnavailable, MemoryCapReached, OutOfRoom
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.rule import Rule
from sparselife.model.world import World

# Called between slices with the generations made so far. If it returns True, the step ends there.
Watcher = Callable[[int], bool | None]


class Outcome(NamedTuple):
    cells: Cells
    made: int
    cut_short_by: BaseException | None = None


class Stepper:
    """Keeps its engines warm from one call to the next. Not for two threads at once."""

    def __init__(
        self,
        forced: EngineSpec | None = None,
        memory: int = DEFAULT_MEMORY,
        waits_for_compiler: bool = True,
    ) -> None:
        self.forced, self.memory, self._waits = forced, memory, waits_for_compiler
        self.last_used: EngineSpec | None = None
        self._setting: Setting | None = None
        self._engines: dict[EngineSpec, Engine] = {}
        self._engine: Engine | None = None  # the one that holds the cells
        self._cells = EMPTY  # while no engine holds them

    def advance(
        self, cells: Cells, rule: Rule, world: World, generations: int, watch: Watcher | None = None
    ) -> Outcome:
        """Ctrl-C or a lack of memory cuts it short, on a whole generation."""
        setting = Setting(rule, world, self.memory)
        if setting != self._setting or cells is not self._now():
            self._start(cells, setting)
        self._made, self._goal = 0, generations
        with interrupts.deferred() as ctrl_c:

            def check() -> None:
                if watch and watch(self._made):
                    self._goal = self._made
                if ctrl_c.pressed:
                    raise KeyboardInterrupt

            try:
                while self._made < self._goal:
                    self._take_turn(setting, check)
            except KeyboardInterrupt as interrupt:
                return self._give_up(interrupt)
            except (OutOfRoom, MemoryError):
                return self._give_up(MemoryCapReached(self.memory))
        interrupted = KeyboardInterrupt() if ctrl_c.pressed else None
        return Outcome(self._now(), self._made, interrupted)

    def _start(self, cells: Cells, setting: Setting) -> None:
        if setting != self._setting:
            self._engines.clear()
        self._setting, self._cells, self._engine = setting, cells, None
        self._chooser = Chooser(setting, self.forced, self._waits)

    def _now(self) -> Cells:
        return self._engine.cells() if self._engine else self._cells

    def _take_back(self) -> None:
        self._cells, self._engine = self._now(), None

    def _give_up(self, reason: BaseException) -> Outcome:
        self._take_back()
        self._setting = None  # an engine may have been stopped half-way
        self._engines.clear()
        return Outcome(self._cells, self._made, reason)

    def _take_turn(self, setting: Setting, check: Callable[[], None]) -> None:
        turn = self._chooser.repeated_turn()
        if turn is None and not self._now():  # with no B0, nothing comes of nothing
            self._made = self._goal
            return
        spec, seconds = turn or self._chooser.next_turn(self._now(), self._goal - self._made)
        try:
            engine = self._engine_of(spec, setting)
            start, made_before = perf_counter(), self._made
            if engine is not self._engine:
                self._hand_over(engine, self._now())
            self.last_used = spec
            while True:
                self._slice(engine)
                check()
                if self._made == self._goal or perf_counter() - start > seconds:
                    break
        except EngineUnavailable:
            self._take_back()
            self._chooser.rule_out(spec)
            self._engines.pop(spec, None)
            return
        self._chooser.record(spec, perf_counter() - start, self._made - made_before)

    def _engine_of(self, spec: EngineSpec, setting: Setting) -> Engine:
        # What HashLife remembers is worth keeping through the turns of the others.
        for other in self._engines.keys() - {spec}:
            if other in STEADY or spec not in STEADY:
                del self._engines[other]
        if spec not in self._engines:
            self._engines[spec] = spec.build(setting)
        return self._engines[spec]

    def _hand_over(self, engine: Engine, cells: Cells) -> None:
        self._cells, self._engine = cells, None
        with interrupts.allowed():
            engine.load(cells)
        self._engine, self._cycles = engine, CycleFinder(engine.snapshots_to_keep)
        self._cycles.see(0, engine.snapshot())

    def _slice(self, engine: Engine) -> None:
        made = engine.advance(self._goal - self._made)
        self._made += made
        if self._made == self._goal:
            self._cycles.see(made, None)
        elif lap := self._cycles.see(made, engine.snapshot()):
            laps = (self._goal - self._made) // lap.generations
            self._made += laps * lap.generations
            if laps and (lap.dx or lap.dy):
                moved = self._now().shifted(laps * lap.dx, laps * lap.dy)
                self._hand_over(engine, engine.setting.world.wrapped(moved))
