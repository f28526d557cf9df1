"""What the engines could do for the cells at hand, as plain numbers to choose by."""

from collections.abc import Iterable
from typing import NamedTuple

from sparselife import jit
from sparselife.engines.base import Setting
from sparselife.engines.catalogue import EngineSpec
from sparselife.engines.costs import Cost, tiles_fit
from sparselife.model.cells import Cells, block, tree


class Offer(NamedTuple):
    engine: str
    cost: Cost
    is_native: bool = False
    wait: float = 0  # seconds that building it would spend on the compiler

    @property
    def leaps(self) -> bool:
        return self.cost.per_generation is None


class Survey(NamedTuple):
    offers: tuple[Offer, ...]
    is_crowded: bool  # most of the cells' box is in use
    is_too_large_for_python: bool  # that is, for its HashLife


def offer_of(spec: EngineSpec, cells: Cells, setting: Setting) -> Offer | None:
    if not spec.supports(setting.rule, setting.world) or (spec.kernel and not jit.works()):
        return None
    kernel = spec.kernel_for(setting.rule)
    wait = jit.expected_wait(kernel, setting.rule) if kernel else 0
    cost = spec.cost(cells, setting)
    return cost and Offer(spec.name, cost, bool(spec.kernel), wait)


def survey(specs: Iterable[EngineSpec], cells: Cells, setting: Setting) -> Survey:
    """Timings have no say here: they may change how long a step takes, never whether it fails."""
    offers = tuple(filter(None, (offer_of(spec, cells, setting) for spec in specs)))
    is_crowded = cells.bounds is not None and 4 * cells.block_count * block.BITS > cells.bounds.area
    # On chaos that nothing else can hold, HashLife would grind on for hours and then fail too.
    # (But under a table, HashLife stands in for the tiles too.)
    is_chaos = is_crowded and not (setting.rule.is_looked_up and tiles_fit(cells, setting))
    if all(offer.leaps for offer in offers) and is_chaos and not _is_repetitive(cells):
        offers = ()
    # A torus is stepped as many copies, which share no squares, so a few blocks are much work.
    return Survey(offers, is_crowded, cells.block_count > (4 if setting.world.sides else 1000))


def _is_repetitive(cells: Cells) -> bool:
    """A tree in which nothing repeats has a node for every three blocks or so."""
    return 16 * tree.distinct_nodes(cells.root) < cells.block_count
