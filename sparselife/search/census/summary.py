"""A census as users get it, in JSON and in Python."""

from dataclasses import dataclass
from typing import Any

from sparselife.analysis.objects.ash import by_frequency
from sparselife.analysis.proofs import settling_age
from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.world import PLANE
from sparselife.search.census.hauls import Haul
from sparselife.search.census.reference import new_history, settle
from sparselife.search.census.totals import LONGEST_KEPT, CensusTotals


@dataclass(frozen=True, kw_only=True)
class Census:
    """The keys of `census --json`. A soup is written as the source that loads it."""

    soups: int
    seed: str
    objects: dict[str, int]
    samples: dict[str, str]
    longest: list[dict[str, Any]]
    undecided: list[str]
    symmetry: str = "C1"
    rule: str = "B3/S23"


def conclude(totals: CensusTotals, haul: Haul) -> Census:
    history, stepper = new_history(haul.rule), Stepper()
    ages: list[tuple[int, int]] = []  # negated, so that they sort longest first
    for at_least, at_most, soup in totals.lifespans:
        if len(ages) == LONGEST_KEPT and at_most < -ages[-1][0]:
            continue
        settled = settle(history, haul.soup(soup))
        assert settled
        start = Board(haul.soup(soup), PLANE, haul.rule)
        ages = sorted([*ages, (-settling_age(start, settled, at_least, stepper), soup)])
        del ages[LONGEST_KEPT:]
    objects = by_frequency(totals.objects)
    return Census(
        soups=totals.soups,
        seed=haul.seed,
        objects=objects,
        samples={code: haul.source(totals.samples[code]) for code in objects},
        longest=[{"soup": haul.source(soup), "settles_at": -age} for age, soup in ages],
        undecided=list(map(haul.source, sorted(totals.undecided))),
        symmetry=haul.symmetry_name,
        rule=str(haul.rule),
    )
