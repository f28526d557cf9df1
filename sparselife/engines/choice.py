"""Which engine should have the cells next, and for how long.

What a steady engine costs can be estimated. What HashLife costs cannot: it may be a million times
quicker or a hundred times slower. So the work is cut into turns of growing length, and HashLife
gets a share of them until it is measured to be ahead.
"""

from typing import NamedTuple

from sparselife.engines import catalogue
from sparselife.engines.base import Setting
from sparselife.engines.catalogue import (
    BIGINT,
    DENSE,
    HASHLIFE,
    NATIVE_HASHLIFE,
    STEADY,
    TILES,
    Cost,
    EngineSpec,
)
from sparselife.engines.compiler import loader
from sparselife.engines.framed import frame_for
from sparselife.errors import OutOfRoom
from sparselife.model.cells import Cells, block, tree

_SHORTEST_TURN = 0.02  # seconds, like the rest
_WORTH_A_TRIAL = 0.3  # work left, below which HashLife is not tried
_HOPELESS = 5.0  # work left, above which HashLife goes first
_BENEFIT_OF_DOUBT = 3.0  # and the time that it then gets to take the lead
_FIRST_LEAPS = 32  # or, if that is more, the time that its rival takes for these generations
_TELLING = 0.5  # a turn this long overrules an estimate that was too hopeful
_TRIAL_SHARE = 0.1
_FAR_AHEAD = 10  # times as quick


class Turn(NamedTuple):
    spec: EngineSpec
    seconds: float


class Chooser:
    """Learns about one pattern for as long as it is stepped without an edit."""

    def __init__(
        self, setting: Setting, forced: EngineSpec | None, waits_for_compiler: bool
    ) -> None:
        self._setting, self._forced, self._waits = setting, forced, waits_for_compiler
        self._failed: dict[EngineSpec, int] = {}  # each with the generation at which it lacked room
        self._current: EngineSpec | None = None
        self._seconds = self._leaping_seconds = 0.0
        self._generations = 0
        self._streak = (0.0, 0)  # seconds and generations since the engine was last changed
        self._steady_pace: float | None = None  # seconds a generation, as last measured
        self._leaping_pace = 0.0
        self._rival_pace = 0.0  # of the best steady engine, when the cells were last looked at
        self._is_far_ahead = False  # native HashLife, in the last turn
        self._long_turns: dict[EngineSpec, float] = {}  # each steady engine's pace in its last

    def record(self, spec: EngineSpec, seconds: float, generations: int) -> None:
        self._seconds += seconds
        self._generations += generations
        if spec is not self._current:
            self._current, self._streak = spec, (0.0, 0)
        self._streak = self._streak[0] + seconds, self._streak[1] + generations
        is_unrivalled = (
            spec is self._forced or _FAR_AHEAD * seconds < generations * self._rival_pace
        )
        self._is_far_ahead = spec is NATIVE_HASHLIFE and is_unrivalled
        if spec in STEADY:
            self._steady_pace = seconds / max(generations, 1)
            if seconds > _TELLING:
                self._long_turns[spec] = self._steady_pace
        else:  # one turn may end in the middle of a huge leap, so judge the whole streak
            self._leaping_seconds += seconds
            self._leaping_pace = self._streak[0] / max(self._streak[1], 1)

    def rule_out(self, spec: EngineSpec) -> None:
        self._failed[spec], self._is_far_ahead = self._generations, False

    def repeated_turn(self) -> Turn | None:
        """The next turn, if it is clear without the cells: a native tree is slow to read out."""
        return Turn(NATIVE_HASHLIFE, self._seconds / 2) if self._is_far_ahead else None

    def next_turn(self, cells: Cells, remaining: int) -> Turn:
        usual = max(_SHORTEST_TURN, self._seconds)
        if self._forced and self._cost(self._forced, cells):
            return Turn(self._forced, usual)

        # Many short steps in a row are likely to go on for as long again.
        horizon = float(max(remaining, self._generations))
        steady = self._best_steady(cells, horizon)
        if steady is None:
            return Turn(self._last_resort(cells, horizon), usual)
        spec, cost = steady
        if spec is self._current and self._steady_pace is not None:
            cost = cost._replace(per_generation=self._steady_pace)
        self._rival_pace = cost.per_generation
        if turn := self._leaping_turn(cells, spec, cost, remaining, horizon):
            return turn
        return Turn(spec, max(usual, 10 * cost.setup))

    def _leaping_turn(
        self, cells: Cells, rival: EngineSpec, cost: Cost, remaining: int, horizon: float
    ) -> Turn | None:
        """HashLife's turn: if it is ahead, if it is the better bet, or if it is due a trial."""
        work_left = cost.setup + cost.per_generation * horizon
        is_leaping = self._current is not None and self._current not in STEADY
        if not is_leaping and work_left < _WORTH_A_TRIAL:
            return None
        leaper = self._leaper(cells)
        leap_cost = self._cost(leaper, cells)
        if leap_cost is None:
            return None
        trial = max(_SHORTEST_TURN / 2, 8 * leap_cost.setup, self._seconds * _TRIAL_SHARE)
        if is_leaping and self._leaping_pace < cost.per_generation:
            return Turn(leaper, max(trial, self._seconds / 2))

        # A whole bounded world is likely to start repeating, which ends any step at once.
        may_repeat = rival in (BIGINT, DENSE) and not frame_for(cells, self._setting.world).lasts
        # Only the tiles let what has settled sleep; the others are soon outrun on thin cells.
        patience = _HOPELESS if rival is TILES or _is_crowded(cells) else _WORTH_A_TRIAL
        is_better_bet = cost.setup + cost.per_generation * remaining > patience and not may_repeat
        benefit = max(_BENEFIT_OF_DOUBT, _FIRST_LEAPS * cost.per_generation)
        doubt = min(benefit, work_left / 2) + 2 * cost.setup - self._leaping_seconds
        if is_better_bet and doubt > 0:
            return Turn(leaper, min(doubt, max(trial, self._seconds / 2)))

        share = _TRIAL_SHARE * (1 if may_repeat else 2)
        is_due = self._leaping_seconds + trial <= share * self._seconds
        return Turn(leaper, trial) if is_due else None

    def _cost(self, spec: EngineSpec, cells: Cells) -> Cost | None:
        if spec in self._failed or not catalogue.is_installed(spec):
            return None
        return spec.cost(cells, self._setting)

    def _is_ready(self, spec: EngineSpec) -> bool:
        """False for a kernel that a caller who cannot wait has to do without, for now."""
        if self._waits or not spec.kernel or not spec.wait(self._setting.rule):
            return True
        loader.compile_in_background(spec.kernel, self._setting.rule)
        return False

    def _best_steady(self, cells: Cells, horizon: float) -> tuple[EngineSpec, Cost] | None:
        def total(option: tuple[EngineSpec, Cost]) -> float:
            spec, cost = option
            start = 0 if spec is self._current else cost.setup + spec.wait(self._setting.rule)
            return start + max(cost.per_generation, self._long_turns.get(spec, 0)) * horizon

        options = [(spec, cost) for spec in STEADY if (cost := self._cost(spec, cells))]
        options.sort(key=total)
        ready = (option for option in options if self._is_ready(option[0]))
        return next(ready, options[0]) if options else None

    def _leaper(self, cells: Cells) -> EngineSpec:
        """Python's HashLife, until it has used the time that the compiler would."""
        if not catalogue.has_compiler():
            return HASHLIFE
        if NATIVE_HASHLIFE in self._failed:  # if for lack of room, Python's has even less
            return HASHLIFE if loader.is_broken() else NATIVE_HASHLIFE
        if HASHLIFE in self._failed:
            return NATIVE_HASHLIFE
        is_worth_it = self._leaping_seconds >= NATIVE_HASHLIFE.wait(self._setting.rule)
        # A torus is stepped as many copies that share no squares, so little is much there.
        is_worth_it |= cells.block_count > (4 if self._setting.world.sides else 1000)
        return NATIVE_HASHLIFE if is_worth_it and self._is_ready(NATIVE_HASHLIFE) else HASHLIFE

    def _last_resort(self, cells: Cells, horizon: float) -> EngineSpec:
        """Timings have no say here: they may change how long a step takes, never if it fails."""
        leaper = self._leaper(cells)
        # On chaos that nothing else can hold, HashLife would grind on for hours and then fail too.
        if self._cost(leaper, cells) and (not _is_crowded(cells) or _is_repetitive(cells)):
            return leaper
        on_these_cells = {spec: at for spec, at in self._failed.items() if at == self._generations}
        if on_these_cells == self._failed:
            raise OutOfRoom
        self._failed = on_these_cells  # the others may have room now
        steady = self._best_steady(cells, horizon)
        return steady[0] if steady else self._last_resort(cells, horizon)


def _is_crowded(cells: Cells) -> bool:
    return cells.bounds is not None and 4 * cells.block_count * block.BITS > cells.bounds.area


def _is_repetitive(cells: Cells) -> bool:
    """A tree in which nothing repeats has a node for every three blocks or so."""
    return 16 * tree.distinct_nodes(cells.root) < cells.block_count
