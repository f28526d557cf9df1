"""The engines by name, and what each is expected to cost.

The figures are seconds on a desktop processor. Only their ratios matter, and only roughly.
"""

from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

from sparselife.engines.base import Engine, Setting
from sparselife.engines.bigint import BigInt
from sparselife.engines.compiler import loader
from sparselife.engines.dense import Dense
from sparselife.engines.framed import Framed, frame_for
from sparselife.engines.hashlife import tiling
from sparselife.engines.hashlife.leaps import HashLife, Store
from sparselife.engines.hashlife.native_store import NativeStore
from sparselife.engines.hashlife.python_store import PythonStore
from sparselife.engines.tally_engine import Tally
from sparselife.engines.tiles import Tiles
from sparselife.engines.unrolled import Unrolled
from sparselife.model.cells import Cells
from sparselife.model.rule import Rule
from sparselife.model.world import PLANE

SECONDS_PER_BLOCK = 2e-6  # to carry one into an engine and out again
_TALLY_BYTES_PER_CELL = 500
_TILE_BORDER = 512


class Cost(NamedTuple):
    setup: float
    per_generation: float


class EngineSpec(NamedTuple):
    name: str
    summary: str
    build: Callable[[Setting], Engine]
    # None if the engine cannot take these cells. HashLife's time a generation cannot be foreseen.
    cost: Callable[[Cells, Setting], Cost | None]
    kernel: str | None = None  # the compiled code that it needs

    def wait(self, rule: Rule) -> float:
        """Seconds that building it may spend on the compiler."""
        return loader.expected_wait(self.kernel, rule) if self.kernel else 0


@cache
def has_compiler() -> bool:
    return find_spec("llvmlite") is not None


def _tally_cost(cells: Cells, setting: Setting) -> Cost | None:
    if cells.population * _TALLY_BYTES_PER_CELL > setting.memory:
        return None
    return Cost(1e-6 * cells.population, 3e-6 + 2.5e-6 * cells.population)


def _framed_cost(
    engine: type[Framed], per_call: float, per_cell: float, least_width: int
) -> Callable[[Cells, Setting], Cost | None]:
    def cost(cells: Cells, setting: Setting) -> Cost | None:
        if not setting.world.is_plain:
            return None
        frame = frame_for(cells, setting.world)
        if not engine.fits(frame.box, setting.memory):
            return None
        setup = 2e-4 + frame.box.area / 1024 * SECONDS_PER_BLOCK
        stepping = per_call + per_cell * max(frame.box.width, least_width) * frame.box.height
        return Cost(setup, stepping + (setup / frame.lasts if frame.lasts else 0))

    return cost


def _build_tiles(setting: Setting) -> Engine:
    if setting.world == PLANE or setting.world.has_walls:
        return Tiles(setting)
    return Unrolled(setting, Tiles(setting._replace(world=PLANE)), _TILE_BORDER)


def _tiles_cost(cells: Cells, setting: Setting) -> Cost | None:
    world = setting.world
    if not world.is_plain or not Tiles.fits(cells, setting.memory):
        return None
    setup = 2e-4 + 2 * cells.block_count * SECONDS_PER_BLOCK
    stepping = 5e-8 + 2e-8 * cells.block_count  # most soon sleep, but some wake their neighbours
    if world.has_walls or not cells.bounds or not world.sides:
        return Cost(setup, stepping)
    lap, copies = min(_TILE_BORDER, 4 * min(world.sides)), 1.0
    if (world.clearance(cells.bounds) or 0) > lap:
        return Cost(setup, stepping)
    for side in world.sides:
        copies *= 1 + 2 * lap / side
    return Cost(setup * copies, (stepping + 4 * setup / lap) * copies)


def _hashlife(store: Callable[[Setting], Store]) -> Callable[[Setting], Engine]:
    def build(setting: Setting) -> Engine:
        if tiling.can_hold(setting.world):
            return HashLife(setting, store)
        return Unrolled(setting, HashLife(setting._replace(world=PLANE), store))

    return build


def _hashlife_cost(cells: Cells, setting: Setting) -> Cost | None:
    # Its blocks may be a few squares many times over, so a large count says little.
    setup = 1e-3 + 2 * min(cells.block_count, 100_000) * SECONDS_PER_BLOCK
    return Cost(setup, 0) if setting.world.is_plain else None


TALLY = EngineSpec("tally", "a set and a Counter: defines the right answer", Tally, _tally_cost)
BIGINT = EngineSpec(
    "bigint", "the board as one integer", BigInt, _framed_cost(BigInt, 5e-6, 4e-10, least_width=32)
)
DENSE = EngineSpec(
    "dense",
    "native vectors over the whole board",
    Dense,
    _framed_cost(Dense, 2e-8, 1.5e-11, least_width=256),
    "dense",
)
TILES = EngineSpec(
    "tiles", "native vectors, only where cells change", _build_tiles, _tiles_cost, "tiles"
)
HASHLIFE = EngineSpec("hashlife", "leaps over what repeats", _hashlife(PythonStore), _hashlife_cost)
NATIVE_HASHLIFE = EngineSpec(
    "hashlife-native", "the same in native code", _hashlife(NativeStore), _hashlife_cost, "hashlife"
)

STEADY = (TALLY, BIGINT, DENSE, TILES)  # these make one generation after another
ENGINES = {spec.name: spec for spec in (*STEADY, HASHLIFE, NATIVE_HASHLIFE)}


def is_installed(spec: EngineSpec) -> bool:
    return spec.kernel is None or has_compiler()
