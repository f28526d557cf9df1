"""The engines by name: what each takes, costs and needs. None is imported until it is built."""

from collections.abc import Callable
from typing import NamedTuple

from sparselife import jit
from sparselife.engines import costs
from sparselife.engines.base import Engine, EngineConfig
from sparselife.engines.costs import Cost
from sparselife.model.cells import Cells
from sparselife.model.rules import Rule
from sparselife.model.world import PLANE, World

_PACKAGE = "sparselife.engines."


class EngineSpec(NamedTuple):
    name: str
    summary: str
    supports: Callable[[Rule, World], bool]
    cost: Callable[[Cells, EngineConfig], Cost | None]  # None if the cells do not fit its memory
    new: Callable[[EngineConfig], Engine]
    kernel: str | None = None  # the module of compiled code that it needs

    def build(self, config: EngineConfig) -> Engine:
        with jit.building:
            return self.new(config)

    def kernel_for(self, rule: Rule) -> str | None:
        return self.kernel and (_PACKAGE + "dense.wide_kernel" if rule.range > 1 else self.kernel)

    @property
    def is_installed(self) -> bool:
        return self.kernel is None or jit.has_compiler()


def _anything(rule: Rule, world: World) -> bool:
    return True


def _plain_edges(rule: Rule, world: World) -> bool:
    """Return whether no edge is twisted or shifted, and no side is shorter than the range.

    The far side of a torus is copied only once.
    """
    return world.is_plain and min(world.sides, default=rule.range) >= rule.range


def _native_gates(rule: Rule, world: World) -> bool:
    is_alternating_widely = rule.range > 1 and rule.has_b0 and rule.states > 2
    return _plain_edges(rule, world) and not rule.is_looked_up and not is_alternating_widely


def _range_one(rule: Rule, world: World) -> bool:
    return world.is_plain and rule.range == 1


def _whole_rules(rule: Rule, world: World) -> bool:
    return _range_one(rule, world) and rule.is_whole


def _near_gates(rule: Rule, world: World) -> bool:
    return _range_one(rule, world) and not rule.is_looked_up


def _tally(config: EngineConfig) -> Engine:
    from sparselife.engines.tallies import Tally

    return Tally(config)


def _bigint(config: EngineConfig) -> Engine:
    from sparselife.engines.dense.bigint import BigInt

    return BigInt(config)


def _dense(config: EngineConfig) -> Engine:
    if config.rule.range > 1:
        from sparselife.engines.dense.wide import Wide

        return Wide(config)
    from sparselife.engines.dense.engine import Dense

    return Dense(config)


def _tiles(config: EngineConfig) -> Engine:
    from sparselife.engines.tiles.engine import Tiles
    from sparselife.engines.unrolled import Unrolled

    if config.world == PLANE or config.world.has_walls:
        return Tiles(config)
    return Unrolled(config, Tiles(config._replace(world=PLANE)), costs.TILES_BORDER)


def _hashlife(config: EngineConfig) -> Engine:
    from sparselife.engines.hashlife.engine import hashlife_engine
    from sparselife.engines.hashlife.python_store import PythonStore

    return hashlife_engine(config, PythonStore)


def _native_hashlife(config: EngineConfig) -> Engine:
    from sparselife.engines.hashlife.engine import hashlife_engine
    from sparselife.engines.hashlife.native_store import NativeStore

    return hashlife_engine(config, NativeStore)


# fmt: off
TALLY = EngineSpec("tally", "a set and a Counter: defines the right answer",
                   _anything, costs.tally, _tally)
BIGINT = EngineSpec("bigint", "the board as one integer",
                    _plain_edges, costs.bigint, _bigint)
DENSE = EngineSpec("dense", "native vectors over the whole board",
                   _native_gates, costs.dense, _dense, _PACKAGE + "dense.kernel")
TILES = EngineSpec("tiles", "native vectors, only where cells change",
                   _near_gates, costs.tiles, _tiles, _PACKAGE + "tiles.kernel")
HASHLIFE = EngineSpec("hashlife", "leaps over what repeats",
                      _range_one, costs.hashlife, _hashlife)
NATIVE_HASHLIFE = EngineSpec("hashlife-native", "the same in native code",
                             _whole_rules, costs.native_hashlife, _native_hashlife,
                             _PACKAGE + "hashlife.kernel")
# fmt: on

ENGINES = {spec.name: spec for spec in (TALLY, BIGINT, DENSE, TILES, HASHLIFE, NATIVE_HASHLIFE)}
