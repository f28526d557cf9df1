"""The census."""

import os

from sparselife.analysis.census import workers
from sparselife.analysis.census.summary import Census, conclude
from sparselife.analysis.census.totals import CensusTotals
from sparselife.analysis.objects.clusters import MAX_RANGE
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.model.rules.rule import Rule
from sparselife.operations.result import Result
from sparselife.support.cancellation import Cancelled


def census(
    rule: Rule,
    soups: int,
    seed: str | None,
    controls: Controls,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Result[Census]:
    """If it is cut short, the soups that were finished are counted."""
    if rule.is_table:
        raise LifeError(
            f"a census cannot serve {rule}: soups have two states, and a table needs its own"
        )
    if rule.range > MAX_RANGE:
        raise LifeError(f"a census tells objects apart only up to a range of {MAX_RANGE}")
    rule = rule.clocked or rule
    seed = os.urandom(4).hex() + "-" if seed is None else seed
    totals = CensusTotals()
    cut_short_by: BaseException | None = None
    try:
        workers.run(totals, rule, seed, soups, controls, jobs, scheduler)
    except Cancelled:
        cut_short_by = Cancelled(f"stopped after {totals.soups:,} of {soups:,} soups")
    except LifeError as error:
        if not totals.soups:
            raise
        cut_short_by = error
    return Result(conclude(totals, rule, seed), (), cut_short_by)
