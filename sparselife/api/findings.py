"""Questions about patterns, for Python."""

from __future__ import annotations

import operator
from dataclasses import dataclass

from sparselife.analysis.analyze.report import Analysis, report
from sparselife.analysis.census.summary import Census
from sparselife.analysis.census.workers import Workforce
from sparselife.api.arguments import Source, rule_of
from sparselife.api.life import Life
from sparselife.api.pattern import Pattern
from sparselife.api.problems import public, value_of, warn_now
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.model.soups import symmetry_named
from sparselife.operations import collisions, examine, soup_search
from sparselife.terminal.interrupts import DeafWorkers

__all__ = ["Analysis", "Census", "analyze", "census", "collide"]


@public
def analyze(pattern: Life | Pattern | Source, *, limit: int | None = None) -> Analysis:
    """As the command `analyze`: a board in its own world, or a pattern or a source on the plane."""
    if limit is not None and operator.index(limit) < 1:
        raise LifeError("a limit is at least 1")
    life = pattern if isinstance(pattern, Life | Pattern) else Life.load(pattern, size="inf")
    found = value_of(examine.analyze(life._board, limit, Controls.unwatched()))
    return report(found, life._board)


@dataclass(frozen=True)
class Collision:
    """As in `collide --json`; `pattern` is the two objects shortly before they meet."""

    pattern: Pattern
    objects: dict[str, int] | None
    settles_at: int | None


@public
def collide(a: Pattern | Source, b: Pattern | Source = "glider") -> list[Collision]:
    """As the command `collide`.

    >>> [each.objects for each in collide("block")].count({})
    3
    """
    files = Pattern._file_of(a, None), Pattern._file_of(b, None)
    found = value_of(collisions.collide(*files, None, Controls.unwatched()))
    return [Collision(Pattern._of(start), objects, age) for start, objects, age in found]


@public
def census(
    soups: int,
    *,
    seed: str | None = None,
    rule: str = "B3/S23",
    jobs: int = 1,
    scheduler: str | None = None,
    symmetry: str = "C1",
) -> Census:
    """As the command `census`. More jobs than one need `if __name__ == "__main__":` around it."""
    if operator.index(soups) < 1 or operator.index(jobs) < 1:
        raise LifeError("a census needs at least one soup and one job")
    controls = Controls.unwatched()._replace(cancellation=DeafWorkers(), notify=warn_now)
    order = soup_search.Order(soups, rule_of(rule), seed, symmetry_named(symmetry).name)
    return value_of(soup_search.census(order, Workforce(jobs, scheduler), controls)).census
