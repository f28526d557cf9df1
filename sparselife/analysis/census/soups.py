"""Runs soups until they settle."""

from itertools import chain

from sparselife.analysis import guesses, periodicity
from sparselife.analysis.census.totals import CensusTotals, Lifespan
from sparselife.analysis.population_history import PopulationHistory
from sparselife.analysis.proofs import Settled, prove_settled
from sparselife.engines.base import Setting
from sparselife.model import noise
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE

MAX_SOUP_AGE, MAX_SOUP_POPULATION = 60_000, 10_000  # past either, a soup is undecided
# A wide range takes far longer a generation, so it gets that age over the range squared.
_USUAL_LIFE = 4000  # generations, within which nearly every soup has settled


def run_batch(rule: Rule, seed: str, soups: range) -> CensusTotals:
    totals, history = CensusTotals(len(soups)), new_history(rule)
    for soup in soups:
        settled = settle(history, f"{seed}{soup}")
        if settled is None or settled.ash is None:
            totals.undecided.append(soup)
            continue
        codes = settled.ash.apgcodes()
        totals.objects.update(codes)
        for code in set(codes) - totals.samples.keys():
            totals.samples[code] = soup
        if settled.age >= totals.bar:
            at_least = periodicity.onset(history.populations, settled.span)
            totals.add_lifespans([Lifespan(at_least, settled.age, soup)])
    return totals


def new_history(rule: Rule) -> PopulationHistory:
    return PopulationHistory(Setting(rule, PLANE), expected=MAX_SOUP_AGE)


def settle(history: PopulationHistory, text: str) -> Settled | None:
    history.start(noise.soup(text))
    history.run_until_periodic(_USUAL_LIFE)
    wrong_spans, oldest = 0, MAX_SOUP_AGE // history.setting.rule.range**2
    for _ in chain([None], guesses.checkpoints(history, oldest)):
        if span := guesses.likely_span(history, wrong_spans):
            proof = prove_settled(history, span, oldest)
            if isinstance(proof, Settled):
                return proof
            wrong_spans += proof.is_span_wrong
        if history.populations[-1] > MAX_SOUP_POPULATION:
            break
    return None
