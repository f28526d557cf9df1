"""The census."""

import os
from collections.abc import Callable
from contextlib import closing, nullcontext
from time import monotonic
from typing import NamedTuple

from sparselife.analysis.objects.clusters import MAX_RANGE
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError, Notice
from sparselife.formats.rules import sections
from sparselife.model import soups
from sparselife.model.rules import notations
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.operations.result import Result
from sparselife.search import checkpoint
from sparselife.search.census import finds, workers
from sparselife.search.census.hauls import Haul
from sparselife.search.census.summary import Census, conclude
from sparselife.search.census.totals import CensusTotals
from sparselife.search.census.workers import Workforce
from sparselife.search.checkpoint import Ledger
from sparselife.support.cancellation import Cancelled
from sparselife.support.text import quoted, strip_controls

_SECONDS_BETWEEN_WRITES = 2
_TRIAL = 250  # soups, after which a rule in which hardly any settle is given up
_MOST_SOUPS_TO_FINISH = 750  # all the same
_EXPLOSIVE_SHARE = 0.9

Announcer = Callable[[Haul, str, int], None]  # told of a find's apgcode, and its first soup


class Order(NamedTuple):
    """What was asked for. None leaves it to the file, or else to the default."""

    soups: int
    rule: Rule | None = None
    seed: str | None = None
    symmetry: str | None = None
    file: str | None = None  # that keeps the totals


class Outcome(NamedTuple):
    census: Census
    rule: Rule  # clocked


def census(
    order: Order, force: Workforce, controls: Controls, announce: Announcer = lambda *_: None
) -> Result[Outcome]:
    """If it is cut short, the soups that were finished are counted."""
    with checkpoint.locked(order.file) if order.file else nullcontext():
        kept = checkpoint.read(order.file) if order.file else None
        haul, totals = _haul(order, kept), kept.totals if kept else CensusTotals()
        notices = []
        if totals.soups > order.soups:
            notices.append(Notice(f"the file has {totals.soups:,} soups already; all are reported"))
        cut_short_by: BaseException | None = None
        try:
            _run(order, haul, totals, force, controls, announce)
        except Cancelled:
            cut_short_by = Cancelled(f"stopped after {totals.soups:,} of {order.soups:,} soups")
        except LifeError as error:
            if not totals.soups:
                raise
            cut_short_by = error
    if not cut_short_by and _is_explosive(totals):
        notices.append(Notice(_explosion(haul, totals)))
    return Result(Outcome(conclude(totals, haul), haul.rule), notices, cut_short_by)


def _haul(order: Order, kept: Ledger | None) -> Haul:
    rule = order.rule or LIFE
    if kept:
        text = kept.rule_text
        rule = sections.read(text, kept.rule) if text else notations.parse(kept.rule)
        for what, given, own in (
            ("rule", order.rule, rule),
            ("seed", order.seed, kept.seed),
            ("symmetry", order.symmetry, kept.symmetry),
        ):
            if given not in (None, own):
                file = strip_controls(str(order.file))
                raise LifeError(
                    f"{file} has the {what} {quoted(str(own))}, not {quoted(str(given))}"
                )
    if rule.is_table:
        raise LifeError(
            f"a census cannot serve {rule}: soups have two states, and a table needs its own"
        )
    if rule.range > MAX_RANGE:
        raise LifeError(f"a census tells objects apart only up to a range of {MAX_RANGE}")
    seed = os.urandom(4).hex() + "-" if order.seed is None else order.seed
    if kept:
        return Haul(rule.clocked or rule, kept.seed, kept.symmetry, kept.is_mirrored)
    return Haul(rule.clocked or rule, seed, order.symmetry or "C1", soups.mirrors(rule))


def _run(
    order: Order,
    haul: Haul,
    totals: CensusTotals,
    force: Workforce,
    controls: Controls,
    announce: Announcer,
) -> None:
    """Add to the totals batch by batch, so that they hold what was finished if this raises."""

    def keep() -> float:
        with controls.cancellation.deferred():
            if order.file:
                checkpoint.write(order.file, haul, totals)
        return monotonic() + _SECONDS_BETWEEN_WRITES

    due = keep()  # at once, to find out now if the file cannot be written
    batches = workers.batches(totals, haul, order.soups, controls, force)
    try:
        with controls.progress("soups", order.soups) as show, closing(batches):
            for batch in batches:
                news = [c for c in batch.samples if c not in totals.samples and finds.kind_of(c)]
                with controls.cancellation.deferred():
                    totals.add(batch)
                for code in sorted(news, key=batch.samples.__getitem__):
                    announce(haul, code, batch.samples[code])
                due = keep() if monotonic() >= due else due
                controls.cancellation.check()
                show(totals.soups)
                is_long = order.soups - totals.soups > _MOST_SOUPS_TO_FINISH
                if totals.soups >= _TRIAL and is_long and _is_explosive(totals):
                    raise LifeError(f"{_explosion(haul, totals)}, so the census was stopped")
    finally:
        keep()


def _is_explosive(totals: CensusTotals) -> bool:
    return len(totals.undecided) > _EXPLOSIVE_SHARE * totals.soups > 0


def _explosion(haul: Haul, totals: CensusTotals) -> str:
    share = f"{len(totals.undecided):,} of {totals.soups:,}"
    return f"{haul.rule} looks explosive: {share} soups did not settle"
