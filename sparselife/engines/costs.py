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
    per_counted_generation: float | None = (
        None  # a generation whose population is wanted; None if too slow
    )
    notices_cycles: bool = False  # it sees all of a bounded world, and so when that repeats
    skips_settled: bool = False  # what no longer changes costs it nothing


def could_ever_list(cells: Cells) -> bool:
    """Return whether any memory cap would let an engine go through these cells block by block."""
    return cells.block_count * BYTES_PER_TILE <= MAX_MEMORY


def tally(cells: Cells, setting: EngineConfig) -> Cost | None:
    rule, population = setting.rule, cells.population
    area = (2 * rule.range + 1) ** 2  # that a cell adds to
    reached = min(population * area, cells.bounds.grown(rule.range).area) if cells.bounds else 0
    if (
        max(population, reached // 3 if rule.range > 1 else 0) * _TALLY_BYTES_PER_CELL
        > setting.memory
    ):
        return None
    stepping = 3e-6 + population * (2.5e-6 if isinstance(rule, LifeLike) else 3e-6 + 2e-7 * area)
    return Cost(1e-6 * population, stepping, stepping)


def bigint_fits(box: Box, setting: EngineConfig) -> bool:
    rule = setting.rule
    planes = rule.plane_count + 6 * (rule.range > 1)  # for the bits of the tallies
    return box.grown(max(16, rule.range)).area * _BIGINT_BYTES_PER_CELL * planes <= setting.memory


def bigint(cells: Cells, setting: EngineConfig) -> Cost | None:
    frame = frame_for(cells, setting)
    if not bigint_fits(frame.box, setting):
        return None
    box = frame.box.grown(setting.rule.range - 1)
    stepping = 5e-6 + 4e-10 * max(box.width, 32) * box.height
    return _framed(frame, setting.rule, stepping * _effort(setting.rule))


def dense_fits(box: Box, setting: EngineConfig) -> bool:
    row_bytes = 32 * (-(-box.width // 256) + 1)
    return row_bytes * box.height * _DENSE_COPIES * setting.rule.plane_count <= setting.memory


def wide_fits(box: Box, setting: EngineConfig) -> bool:
    return box.grown(2 * setting.rule.range + 32).area * _WIDE_BYTES_PER_CELL <= setting.memory


def _wide(frame: Frame, setting: EngineConfig) -> Cost | None:
    rule, area = setting.rule, frame.box.grown(setting.rule.range).area
    stepping = 1e-6 + area * (3e-10 + 1e-10 * len(rule.rectangles))
    setup = 2e-4 + 1e-8 * frame.box.area * rule.plane_count
    counted = stepping + 2e-5 + 1e-9 * area
    is_whole = frame.lasts is None
    return Cost(setup, stepping, counted, is_whole) if wide_fits(frame.box, setting) else None


def dense(cells: Cells, setting: EngineConfig) -> Cost | None:
    frame = frame_for(cells, setting)
    if setting.rule.range > 1:
        return _wide(frame, setting)
    if not dense_fits(frame.box, setting):
        return None
    stepping = 2e-8 + 1.5e-11 * max(frame.box.width, 256) * frame.box.height
    return _framed(frame, setting.rule, stepping * _effort(setting.rule))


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


def most_tiles(setting: EngineConfig) -> int:
    return setting.memory // (BYTES_PER_TILE * (1 + setting.rule.plane_count) // 2)


def tiles_fit(cells: Cells, setting: EngineConfig) -> bool:
    box = cells.bounds or Box(0, 0, 0, 0)
    is_near = max(box.width, box.height) <= 1 << MAX_TILES_LEVEL
    return is_near and cells.block_count <= most_tiles(setting)


def tiles(cells: Cells, setting: EngineConfig) -> Cost | None:
    world = setting.world
    if not tiles_fit(cells, setting):
        return None
    blocks = cells.block_count * (2 * setting.rule.plane_count - 1)
    setup = 2e-4 + 2 * blocks * _SECONDS_PER_BLOCK
    stepping = 5e-8 + 2e-8 * blocks  # most soon sleep, but some wake their neighbours
    if world.has_walls or _is_far_from_edges(cells, world):
        return Cost(setup, stepping, 1.5 * stepping, skips_settled=True)
    border = min(TILES_BORDER, 4 * min(world.sides))
    copies = prod(1 + 2 * border / side for side in world.sides)
    return Cost(setup * copies, (stepping + 4 * setup / border) * copies, skips_settled=True)


def native_hashlife(cells: Cells, setting: EngineConfig) -> Cost:
    # Its blocks may be a few squares many times over, so a large count says little.
    return Cost(1e-3 + 2 * min(cells.block_count, 100_000) * _SECONDS_PER_BLOCK, None)


def hashlife(cells: Cells, setting: EngineConfig) -> Cost:
    """Return the cost in Python, where it can also record, by stepping its leaves one by one."""
    cost, fits = (
        native_hashlife(cells, setting),
        cells.block_count * BYTES_PER_TILE <= setting.memory,
    )
    can_record = fits and setting.rule.states == 2 and _is_far_from_edges(cells, setting.world)
    return (
        cost._replace(per_counted_generation=2e-6 * (cells.block_count + 3)) if can_record else cost
    )


def _is_far_from_edges(cells: Cells, world: World) -> bool:
    clearance = cells.bounds and world.clearance(cells.bounds)
    return clearance is None or clearance > TILES_BORDER
