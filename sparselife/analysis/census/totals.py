"""`census`: run random soups until they settle, and count what they leave."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from sparselife.analysis import periodicity, settling
from sparselife.analysis.objects.ash import by_frequency
from sparselife.analysis.population_history import PopulationHistory
from sparselife.engines.base import Setting
from sparselife.engines.stepper import Stepper
from sparselife.model import noise
from sparselife.model.board import Board
from sparselife.model.rule import Rule
from sparselife.model.world import PLANE

LIMIT = 60_000  # generations for one soup
RUNAWAY = 10_000  # cells
_USUAL_LIFE = 4000  # generations, within which nearly every soup has settled
_LONGEST = 5


@dataclass(frozen=True, kw_only=True)
class Census:
    """The keys of `census --json`. A soup is written as the source that loads it."""

    soups: int
    seed: str
    objects: dict[str, int]
    samples: dict[str, str]
    longest: list[dict[str, Any]]
    undecided: list[str]


class _Lifespan(NamedTuple):
    """Bounds only: the exact age costs more than the soup, so it waits for the final few."""

    at_least: int
    at_most: int
    soup: int


@dataclass
class CensusTotals:
    """Adding these gives the same sum in any order and any grouping."""

    soups: int = 0
    objects: Counter[str] = field(default_factory=Counter)
    samples: dict[str, int] = field(default_factory=dict)  # the lowest soup that makes each
    lifespans: list[_Lifespan] = field(default_factory=list)  # that may be among the longest
    undecided: list[int] = field(default_factory=list)

    def add(self, other: CensusTotals) -> None:
        self.soups += other.soups
        self.objects += other.objects
        for code, soup in other.samples.items():
            self.samples[code] = min(soup, self.samples.get(code, soup))
        self.undecided += other.undecided
        self.add_lifespans(other.lifespans)

    def add_lifespans(self, more: list[_Lifespan]) -> None:
        self.lifespans = sorted(self.lifespans + more, reverse=True)
        bar = self.bar
        self.lifespans = [lifespan for lifespan in self.lifespans if lifespan.at_most >= bar]

    @property
    def bar(self) -> int:
        """The age that a soup must reach to be among the longest-lived."""
        return self.lifespans[_LONGEST - 1].at_least if len(self.lifespans) >= _LONGEST else 0


def run_batch(rule: Rule, seed: str, soups: range) -> CensusTotals:
    totals, history = CensusTotals(len(soups)), _new_history(rule)
    for soup in soups:
        settled = _settle(history, f"{seed}{soup}")
        if settled is None or settled.ash is None:
            totals.undecided.append(soup)
            continue
        codes = settled.ash.apgcodes()
        totals.objects.update(codes)
        for code in set(codes) - totals.samples.keys():
            totals.samples[code] = soup
        if settled.age >= totals.bar:
            at_least = periodicity.onset(history.populations, settled.span)
            totals.add_lifespans([_Lifespan(at_least, settled.age, soup)])
    return totals


def _new_history(rule: Rule) -> PopulationHistory:
    return PopulationHistory(Setting(rule, PLANE), expected=LIMIT)


def _settle(history: PopulationHistory, text: str) -> settling.Settled | None:
    history.start(noise.soup(text))
    prover = settling.Prover(history, LIMIT)
    history.run_until_periodic(_USUAL_LIFE)
    for _ in chain([None], settling.looks(history, LIMIT)):
        if (span := prover.span()) and (settled := prover.attempt(span)):
            return settled
        if history.populations[-1] > RUNAWAY:
            break
    return None


def conclude(totals: CensusTotals, rule: Rule, seed: str) -> Census:
    history, stepper = _new_history(rule), Stepper()
    ages: list[tuple[int, int]] = []  # negated, so that they sort longest first
    for at_least, at_most, soup in totals.lifespans:
        if len(ages) == _LONGEST and at_most < -ages[-1][0]:
            continue
        settled = _settle(history, f"{seed}{soup}")
        assert settled
        start = Board(noise.soup(f"{seed}{soup}"), PLANE, rule)
        ages = sorted([*ages, (-settling.settling_age(start, settled, at_least, stepper), soup)])
        del ages[_LONGEST:]
    objects = by_frequency(totals.objects)
    return Census(
        soups=totals.soups,
        seed=seed,
        objects=objects,
        samples={code: f"soup:{seed}{totals.samples[code]}" for code in objects},
        longest=[{"soup": f"soup:{seed}{soup}", "settles_at": -age} for age, soup in ages],
        undecided=[f"soup:{seed}{soup}" for soup in sorted(totals.undecided)],
    )
