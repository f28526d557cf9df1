"""Stepping that sees every generation's population, which the fastest engines skip over."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from sparselife.analysis.objects.clusters import Cluster, clusters
from sparselife.engines import catalogue, costs
from sparselife.engines.base import Engine, Setting
from sparselife.engines.compiler import loader
from sparselife.engines.hashlife import python_store
from sparselife.engines.offers import offer_of
from sparselife.engines.tiles import Tiles
from sparselife.errors import CompilerBroken, OutOfRoom
from sparselife.model.cells import Cells, block
from sparselife.model.cells.tree import CORNERS, Quarters
from sparselife.model.rule import Rule
from sparselife.model.world import PLANE

_ROUND = block.SIDE // 2  # generations for which four blocks decide the one in their middle
_SECONDS_PER_BLOCK = 6e-6  # and generation
_FIELD = 64  # bits for one generation's population, when several share an integer


class PopulationHistory(ABC):
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.populations = array("q", [0])  # from the start until now

    def start(self, cells: Cells) -> None:
        # The bounds cost time to find, so only a tree that could be too large is asked for them.
        if cells.level > block.LEVEL and not costs.tiles_fit(cells, self.setting.memory):
            raise OutOfRoom
        self._load(cells)
        self.populations = array("q", [cells.population])

    @property
    def age(self) -> int:
        return len(self.populations) - 1

    def run(self, generations: int) -> None:
        self.populations.extend(self._record(generations))

    def hurry(self, most: int) -> None:
        """Run to about where the population starts to repeat, if this track can tell cheaply."""
        self.run(min(most, _ROUND * _ROUND))

    def clusters(self, span: int) -> list[Cluster] | None:
        """Run on, and give the cells from before that in groups that kept apart all the while."""
        before = area = self.cells()
        for _ in range(span):
            self.run(1)
            area |= self.cells()
        return list(clusters(set(before), set(area), self.setting.world))

    @abstractmethod
    def cells(self) -> Cells: ...

    @abstractmethod
    def _load(self, cells: Cells) -> None: ...

    @abstractmethod
    def _record(self, generations: int) -> Iterable[int]: ...


def is_small_job(cells: Cells, rule: Rule, generations: int) -> bool:
    """Whether plain Python would be done before the compiler had started."""
    blocks = 4 * cells.block_count + generations // _ROUND  # it may spread as it goes
    return (
        blocks * generations
        < loader.expected_wait(catalogue.TILES.kernel or "", rule) / _SECONDS_PER_BLOCK
    )


def new_track(setting: Setting, is_small: bool = False) -> PopulationHistory:
    if not is_small and (setting.world == PLANE or setting.world.has_walls):
        with suppress(CompilerBroken):  # no compiler
            return _TileTrack(setting)
    return _BlockTrack(setting) if setting.world == PLANE else _EdgedTrack(setting)


class _TileTrack(PopulationHistory):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._tiles = Tiles(setting)

    def _load(self, cells: Cells) -> None:
        self._tiles.load(cells)

    def _record(self, generations: int) -> Iterable[int]:
        return self._tiles.record(generations)

    def hurry(self, most: int) -> None:
        self.populations += self._tiles.record_until_calm(most)

    def clusters(self, span: int) -> list[Cluster] | None:
        end = self.age + span
        populations, found = self._tiles.clusters(span)
        self.populations += populations
        self.run(end - self.age)
        return found

    def cells(self) -> Cells:
        return self._tiles.cells()


class _BlockTrack(PopulationHistory):
    """HashLife's lowest level alone: each four blocks give the one in their middle."""

    def _load(self, cells: Cells) -> None:
        self._blocks = {(column, row): bits for column, row, bits in cells.blocks()}
        self._corner = cells.left, cells.top

    def _record(self, generations: int) -> Iterable[int]:
        for done in range(0, generations, _ROUND):
            count = min(_ROUND, generations - done)
            get, following, totals = self._blocks.get, {}, 0
            for x, y in {(x - dx, y - dy) for x, y in self._blocks for dx, dy in CORNERS}:
                four = (
                    get((x, y), 0),
                    get((x + 1, y), 0),
                    get((x, y + 1), 0),
                    get((x + 1, y + 1), 0),
                )
                middle, populations = _middle(self.setting.rule, four, count)
                totals += populations
                if middle:
                    following[x, y] = middle
            self._blocks = following
            self._corner = self._corner[0] + _ROUND, self._corner[1] + _ROUND
            yield from (totals >> _FIELD * i & (1 << _FIELD) - 1 for i in range(count))

    def cells(self) -> Cells:
        return Cells.from_blocks(self._blocks, *self._corner)


@lru_cache(1 << 15)
def _middle(rule: Rule, four: Quarters, count: int) -> tuple[int, int]:
    populations = 0
    for i, bits in enumerate(python_store.generations_of_four(rule, four, count)):
        populations |= (bits & python_store.MIDDLE).bit_count() << _FIELD * i
    return python_store.middle_block(bits), populations


class _EdgedTrack(PopulationHistory):
    """As on the plane while the edges are out of reach; otherwise one generation at a time."""

    def _load(self, cells: Cells) -> None:
        self._cells = cells

    def _record(self, generations: int) -> Iterable[int]:
        cells, setting = self._cells, self.setting
        clearance = setting.world.clearance(cells.bounds) if cells.bounds else 0
        if (clearance or 0) >= generations > 100:
            is_small = is_small_job(cells, setting.rule, generations)
            plane = new_track(setting._replace(world=PLANE), is_small)
            plane.start(cells)
            plane.run(generations)
            self._cells = plane.cells()
            return plane.populations[1:]
        engine, populations = _counting_engine(cells, setting, generations), array("q")
        engine.load(cells)
        while len(populations) < generations:
            if engine.advance(1):
                populations.append(engine.population())
        self._cells = engine.cells()
        return populations

    def cells(self) -> Cells:
        return self._cells


def _counting_engine(cells: Cells, setting: Setting, generations: int) -> Engine:
    """The quickest of those that know their population without reading the cells out."""
    seconds = {}
    for spec in (catalogue.TALLY, catalogue.BIGINT, catalogue.DENSE):
        if offer := offer_of(spec, cells, setting):
            pace = offer.cost.per_generation or 0
            seconds[spec] = offer.wait + offer.cost.setup + pace * generations
    for spec in sorted(seconds, key=seconds.__getitem__):
        with suppress(CompilerBroken):  # a compiler that does not work
            return spec.build(setting)
    raise OutOfRoom
