"""Runs a batch of soups, each the quick way if it can, and else the plain way."""

from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

from sparselife import jit
from sparselife.analysis import guesses, periodicity
from sparselife.analysis.population_history import PopulationHistory
from sparselife.analysis.proofs import Settled, prove_settled
from sparselife.errors import EngineUnavailable
from sparselife.formats import rle
from sparselife.model import soups
from sparselife.model.cells import Cells
from sparselife.model.rules.rule import Rule
from sparselife.search.census.native import QuickSoups, Unusual
from sparselife.search.census.reference import growing, new_history, settle
from sparselife.search.census.totals import CensusTotals, Lifespan

_LAST_LOOK = 128  # generations


class Haul(NamedTuple):
    """Which soups a census runs. Soup i is the seed followed by i."""

    rule: Rule  # clocked
    seed: str
    symmetry_name: str = "C1"
    is_mirrored: bool = False

    def soup(self, index: int) -> Cells:
        cells = soups.soup(f"{self.seed}{index}", soups.SYMMETRIES[self.symmetry_name])
        return soups.mirrored(cells) if self.is_mirrored else cells

    def source(self, index: int) -> str:
        """What loads the soup: its name or, where that means its mirror image, its RLE."""
        if self.is_mirrored != soups.mirrors(self.rule):
            return rle.one_line(self.soup(index), self.rule)
        return soups.source_of(f"{self.seed}{index}", soups.SYMMETRIES[self.symmetry_name])


def run_batch(haul: Haul, indexes: range, bar: int = 0) -> CensusTotals:
    """A soup that has settled before the bar is known not to be among the longest-lived."""
    totals, history, quick = CensusTotals(len(indexes)), new_history(haul.rule), _quick(haul.rule)
    batch, long_lived = list(map(haul.soup, indexes)), []
    outcomes = quick.run(batch, indexes, totals) if quick else [None] * len(batch)
    for index, soup, outcome in zip(indexes, batch, outcomes, strict=True):
        age = _finish(outcome, history, index, totals) if isinstance(outcome, Unusual) else outcome
        if age is None:
            _the_plain_way(soup, history, index, totals)
        elif age >= bar:
            long_lived.append((age, index))

    # The quick way does not see how soon a soup settled, so the few that matter run again.
    for age, index in sorted(long_lived, reverse=True):
        if age >= totals.bar and (settled := settle(history, haul.soup(index))):
            totals.add_lifespans([_lifespan(history, settled, index)])
    return totals


def _the_plain_way(
    soup: Cells, history: PopulationHistory, index: int, totals: CensusTotals
) -> None:
    if (settled := settle(history, soup, looks_ahead=True)) and settled.ash:
        totals.count(settled.ash.apgcodes(), index)
        totals.add_lifespans([_lifespan(history, settled, index)])
    elif codes := growing(history, soup):
        totals.count(codes, index)
    else:
        totals.undecided.append(index)


def _finish(
    soup: Unusual, history: PopulationHistory, index: int, totals: CensusTotals
) -> int | None:
    """Most that the kernel gives up have settled, but with a pulsar, say, or two gliders abreast.

    If so, this counts the objects, and gives an age by which it had.
    """
    history.start(soup.cells)
    history.run_until_periodic(_LAST_LOOK)
    span = guesses.likely_span(history, 0)
    proof = span and prove_settled(history, span, 0)
    if not (isinstance(proof, Settled) and proof.ash):
        return None
    totals.count(proof.ash.apgcodes(), index)
    return soup.age + proof.age


def _lifespan(history: PopulationHistory, settled: Settled, index: int) -> Lifespan:
    return Lifespan(periodicity.onset(history.populations, settled.span), settled.age, index)


def _quick(rule: Rule) -> QuickSoups | None:
    is_served = guesses.is_like_life(rule) and not rule.is_looked_up and jit.works()
    return _quick_for(rule, get_ident()) if is_served else None


@lru_cache(8)
def _quick_for(rule: Rule, thread: int) -> QuickSoups | None:
    """It is kept for what it has learnt. A Dask worker may run batches in several threads."""
    try:
        return QuickSoups(rule)
    except EngineUnavailable:
        return None
