"""Runs soups until they settle."""

from functools import lru_cache
from itertools import chain
from threading import get_ident
from typing import NamedTuple

from sparselife.analysis import guesses, periodicity
from sparselife.analysis.census import linear_growth
from sparselife.analysis.census.quick_soups import QuickSoups, Unusual
from sparselife.analysis.census.totals import CensusTotals, Lifespan
from sparselife.analysis.population_history import PopulationHistory
from sparselife.analysis.proofs import Settled, prove_settled
from sparselife.engines.base import Setting
from sparselife.engines.catalogue import HASHLIFE, NATIVE_HASHLIFE
from sparselife.engines.compiler import loader
from sparselife.engines.stepper import Stepper
from sparselife.errors import EngineUnavailable
from sparselife.model import soups
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE

MAX_SOUP_AGE, MAX_SOUP_POPULATION = 60_000, 10_000  # past either, a soup is undecided
# A wide range takes far longer a generation, so it gets that age over the range squared.
_USUAL_LIFE = 4000  # generations, within which nearly every soup has settled
_LONG_LIFE, _LAST_LOOK = 8000, 128


class Haul(NamedTuple):
    """Which soups a census runs. Soup i is the seed followed by i."""

    rule: Rule  # clocked
    seed: str
    symmetry_name: str = "C1"

    def soup(self, index: int) -> Cells:
        return soups.soup(f"{self.seed}{index}", soups.SYMMETRIES[self.symmetry_name])

    def source(self, index: int) -> str:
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
    elif codes := _growing(history, soup):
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
    is_served = guesses.is_like_life(rule) and not rule.is_looked_up and loader.works()
    return _quick_for(rule, get_ident()) if is_served else None


@lru_cache(8)
def _quick_for(rule: Rule, thread: int) -> QuickSoups | None:
    """It is kept for what it has learnt. A Dask worker may run batches in several threads."""
    try:
        return QuickSoups(rule)
    except EngineUnavailable:
        return None


def new_history(rule: Rule) -> PopulationHistory:
    return PopulationHistory(Setting(rule, PLANE), expected=MAX_SOUP_AGE)


def settle(history: PopulationHistory, soup: Cells, looks_ahead: bool = False) -> Settled | None:
    history.start(soup)
    history.run_until_periodic(_USUAL_LIFE)
    wrong_spans, oldest = 0, MAX_SOUP_AGE // history.setting.rule.range**2
    looks_ahead &= guesses.is_like_life(history.setting.rule)
    for _ in chain([None], guesses.checkpoints(history, oldest)):
        if span := guesses.likely_span(history, wrong_spans):
            proof = prove_settled(history, span, oldest)
            if isinstance(proof, Settled):
                return proof
            wrong_spans += proof.is_span_wrong
        if history.populations[-1] > MAX_SOUP_POPULATION:
            break
        if looks_ahead and history.age >= _LONG_LIFE:
            looks_ahead = False
            if _stays_erratic(Board(soup, PLANE, history.setting.rule), history.setting.memory):
                break
    return None


def _stays_erratic(soup: Board, memory: int) -> bool:
    """Whether at the greatest age it neither grows steadily nor repeats, as with a replicator.

    Leaping there is far quicker than counting every generation on the way.
    """
    stepper = Stepper(NATIVE_HASHLIFE if loader.works() else HASHLIFE, memory)
    board, samples = soup, []
    for _ in range(6):
        board = stepper.step(board, MAX_SOUP_AGE // 6)
        samples.append(board.population)
        if board.population > 10 * MAX_SOUP_POPULATION:
            return False
    first, second, third = samples[-3:]
    if abs(first - 2 * second + third) < 200 + (third - first) // 8:
        return False
    history = new_history(soup.rule)
    history.start(board.cells)
    history.run(1024)
    return guesses.likely_span(history, 0) is None


def _growing(history: PopulationHistory, soup: Cells) -> list[str] | None:
    rule, world, memory = history.setting
    # How far past a limit the soup was run depends on the engine, and must make no difference.
    populations = history.populations[: MAX_SOUP_AGE + 1]
    end = next((t for t, n in enumerate(populations) if n > MAX_SOUP_POPULATION), MAX_SOUP_AGE)
    if not guesses.is_like_life(rule) or not _USUAL_LIFE <= end <= history.age:
        return None
    return linear_growth.apgcodes(Board(soup, world, rule), populations[: end + 1], memory)
