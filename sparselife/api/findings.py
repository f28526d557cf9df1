"""Questions about patterns, for Python."""

from __future__ import annotations

import operator
import os

from sparselife.analysis.analyze.report import Analysis, report
from sparselife.analysis.census.summary import Census
from sparselife.api.arguments import rule_of
from sparselife.api.life import Life
from sparselife.api.problems import public, value_of, warn_now
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.operations import examine, soup_search
from sparselife.terminal.interrupts import DeafWorkers

__all__ = ["Analysis", "Census", "analyze", "census"]


@public
def analyze(pattern: Life | str | os.PathLike[str], *, limit: int | None = None) -> Analysis:
    """As the command `analyze`: a board in its own world, or a source on the plane."""
    if limit is not None and operator.index(limit) < 1:
        raise LifeError("a limit is at least 1")
    life = pattern if isinstance(pattern, Life) else Life.load(pattern, size="inf")
    found = value_of(examine.analyze(life._board, limit, Controls.unwatched()))
    return report(found, life._board)


@public
def census(
    soups: int,
    *,
    seed: str | None = None,
    rule: str = "B3/S23",
    jobs: int = 1,
    scheduler: str | None = None,
) -> Census:
    """As the command `census`. More jobs than one need `if __name__ == "__main__":` around it."""
    if operator.index(soups) < 1 or operator.index(jobs) < 1:
        raise LifeError("a census needs at least one soup and one job")
    controls = Controls.unwatched()._replace(cancellation=DeafWorkers(), notify=warn_now)
    return value_of(soup_search.census(rule_of(rule), soups, seed, controls, jobs, scheduler))
