"""What each engine would need for some cells: whether they fit its memory, and how much time.

Times are seconds on a desktop processor. Only their ratios matter, and only roughly.
"""

from math import prod
from typing import NamedTuple

from sparselife.engines.base import MAX_MEMORY, EngineConfig
from sparselife.engines.dense import Frame, frame_for
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.rules import LifeLike, Rule
from sparselife.model.world import World

# Generous: besides the kernel's own, a tile is a block of `Cells` before and after each turn, and
# all of that twice while the tiles are laid anew.
BYTES_PER_TILE = 3000
MAX_TILES_LEVEL = 56  # tiles count from the tree's corner, and a position must fit in a word
TILES_BORDER = 512  # cells, of the copies around a torus

_SECONDS_PER_BLOCK = 2e-6  # to carry one into an engine and out again
_TALLY_BYTES_PER_CELL = 500
_BIGINT_BYTES_PER_CELL = 2  # for the masks, and the copies that one run makes
_WIDE_BYTES_PER_CELL = 8  # two generations, and the copies made to compare them or read them out
_DENSE_COPIES = 12  # two generations, three snapshots, and the tree on its way in and out


class Cost(NamedTuple):
    setup: float
    per_generation: float | None  # None for an engine that leaps: that cannot be foreseen
    per_counted_generation: float | None = None  # with its population; None if that is too slow
    notices_cycles: bool = False  # it sees all of a bounded world, and so when that repeats
    skips_settled: bool = False  # what no longer changes costs it nothing


def could_ever_list(cells: Cells) -> bool:
    """Return whether any memory cap would let an engine go through these cells block by block."""
    return cells.block_count * BYTES_PER_TILE <= MAX_MEMORY


def tally(cells: Cells, config: EngineConfig) -> Cost | None:
    rule, population = config.rule, cells.population
    area = (2 * rule.range + 1) ** 2  # that a cell adds to
    reached = min(population * area, cells.bounds.grown(rule.range).area) if cells.bounds else 0
    held = max(population, reached // 3 if rule.range > 1 else 0)
    if held * _TALLY_BYTES_PER_CELL > config.memory:
        return None
    stepping = 3e-6 + population * (2.5e-6 if isinstance(rule, LifeLike) else 3e-6 + 2e-7 * area)
    return Cost(1e-6 * population, stepping, stepping)


def bigint_fits(box: Box, config: EngineConfig) -> bool:
    rule = config.rule
    planes = rule.plane_count + 6 * (rule.range > 1)  # for the bits of the tallies
    return box.grown(max(16, rule.range)).area * _BIGINT_BYTES_PER_CELL * planes <= config.memory


def bigint(cells: Cells, config: EngineConfig) -> Cost | None:
    frame = frame_for(cells, config)
    if not bigint_fits(frame.box, config):
        return None
    box = frame.box.grown(config.rule.range - 1)
    stepping = 5e-6 + 4e-10 * max(box.width, 32) * box.height
    return _framed(frame, config.rule, stepping * _effort(config.rule))


def dense_fits(box: Box, config: EngineConfig) -> bool:
    row_bytes = 32 * (-(-box.width // 256) + 1)
    return row_bytes * box.height * _DENSE_COPIES * config.rule.plane_count <= config.memory


def wide_fits(box: Box, config: EngineConfig) -> bool:
    return box.grown(2 * config.rule.range + 32).area * _WIDE_BYTES_PER_CELL <= config.memory


def dense(cells: Cells, config: EngineConfig) -> Cost | None:
    frame = frame_for(cells, config)
    if config.rule.range > 1:
        return _wide(frame, config)
    if not dense_fits(frame.box, config):
        return None
    stepping = 2e-8 + 1.5e-11 * max(frame.box.width, 256) * frame.box.height
    return _framed(frame, config.rule, stepping * _effort(config.rule))


def _wide(frame: Frame, config: EngineConfig) -> Cost | None:
    rule, area = config.rule, frame.box.grown(config.rule.range).area
    stepping = 1e-6 + area * (3e-10 + 1e-10 * len(rule.rectangles))
    setup = 2e-4 + 1e-8 * frame.box.area * rule.plane_count
    counted = stepping + 2e-5 + 1e-9 * area
    is_whole = frame.lasts is None
    return Cost(setup, stepping, counted, is_whole) if wide_fits(frame.box, config) else None


def _effort(rule: Rule) -> float:
    """Return roughly how many times as many gates the rule's circuit has as Life's."""
    if rule.is_looked_up:
        return 8 * rule.states
    if rule.range > 1:
        return (len(rule.rectangles) + 2) * (1 + rule.range.bit_length())
    return 1 if isinstance(rule, LifeLike) else 1.2 + 0.3 * rule.plane_count


def _framed(frame: Frame, rule: Rule, stepping: float) -> Cost:
    setup = 2e-4 + frame.box.area / 1024 * _SECONDS_PER_BLOCK * (2 * rule.plane_count - 1)
    stepping += setup / frame.lasts if frame.lasts else 0
    return Cost(setup, stepping, 3e-6 + 1.5 * stepping, notices_cycles=frame.lasts is None)


def most_tiles(config: EngineConfig) -> int:
    return config.memory // (BYTES_PER_TILE * (1 + config.rule.plane_count) // 2)


def tiles_fit(cells: Cells, config: EngineConfig) -> bool:
    box = cells.bounds or Box(0, 0, 0, 0)
    is_near = max(box.width, box.height) <= 1 << MAX_TILES_LEVEL
    return is_near and cells.block_count <= most_tiles(config)


def tiles(cells: Cells, config: EngineConfig) -> Cost | None:
    world = config.world
    if not tiles_fit(cells, config):
        return None
    blocks = cells.block_count * (2 * config.rule.plane_count - 1)
    setup = 2e-4 + 2 * blocks * _SECONDS_PER_BLOCK
    stepping = 5e-8 + 2e-8 * blocks  # most soon sleep, but some wake their neighbours
    if world.has_walls or _is_far_from_edges(cells, world):
        return Cost(setup, stepping, 1.5 * stepping, skips_settled=True)
    border = min(TILES_BORDER, 4 * min(world.sides))
    copies = prod(1 + 2 * border / side for side in world.sides)
    return Cost(setup * copies, (stepping + 4 * setup / border) * copies, skips_settled=True)


def native_hashlife(cells: Cells, config: EngineConfig) -> Cost:
    # Its blocks may be a few squares many times over, so a large count says little.
    return Cost(1e-3 + 2 * min(cells.block_count, 100_000) * _SECONDS_PER_BLOCK, None)


def hashlife(cells: Cells, config: EngineConfig) -> Cost:
    """Return the cost in Python, where it can also record, by stepping its leaves one by one."""
    cost = native_hashlife(cells, config)
    fits = cells.block_count * BYTES_PER_TILE <= config.memory
    if fits and config.rule.states == 2 and _is_far_from_edges(cells, config.world):
        return cost._replace(per_counted_generation=2e-6 * (cells.block_count + 3))
    return cost


def _is_far_from_edges(cells: Cells, world: World) -> bool:
    clearance = cells.bounds and world.clearance(cells.bounds)
    return clearance is None or clearance > TILES_BORDER
