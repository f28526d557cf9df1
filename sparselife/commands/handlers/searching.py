"""Commands that look for patterns."""

from typing import TYPE_CHECKING

from sparselife.commands import hints
from sparselife.commands.context import Context, Messages, output, status, warnings
from sparselife.commands.handlers.edits import SYMMETRY
from sparselife.commands.table import JSON, Argument, Option, between, command
from sparselife.model.rules.rule import LIFE
from sparselife.model.symmetry import Symmetry
from sparselife.support import numerals, paths

if TYPE_CHECKING:
    from sparselife.search.census.batch import Haul

_LONG_CENSUS = 10_000  # soups


@command(
    "census",
    Argument("count", "N", numerals.positive),
    Option("seed", "soup i is this text followed by i", "TEXT"),
    Option("jobs", "processes (one a core)", "J", between(1, 1024)),
    Option("scheduler", "run on the Dask cluster at this address", "ADDRESS"),
    JSON,
    SYMMETRY,
    Option(
        "resume", "keep the totals here, and go on from them", "FILE", paths.user_path, hints.paths
    ),
    examples=(
        "census 20",
        "census 5 --seed demo --json",
        "census 9 --symmetry D8_1 --resume a.json",
    ),
)
def census(
    context: Context,
    count: int,
    seed: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    json: bool = False,
    symmetry: Symmetry | None = None,
    resume: str | None = None,
) -> Messages:
    """Run N random soups, and count what they leave.

    Soups are Catagolue's: 16x16, on the plane. Ctrl-C reports those that are finished.
    """
    from sparselife.commands import census_report
    from sparselife.search.census import search
    from sparselife.search.runner import Resources

    def announce(haul: "Haul", apgcode: str, soup: int) -> None:
        if count >= _LONG_CENSUS:
            context.host.emit(status(census_report.news(apgcode, haul.source(soup), haul.rule)))

    rule = context.board.rule
    is_rule_given = context.session.state.choices.rule or rule != LIFE
    config = search.CensusConfig(
        count, rule if is_rule_given else None, seed, symmetry and symmetry.name, resume
    )
    result = search.census(config, Resources(jobs, scheduler), context.controls, announce)
    found, rule = result.value
    yield context.as_json(vars(found)) if json else output(*census_report.report(found, rule))
    yield from warnings(result.notices)
    if result.cut_short_by:
        raise result.cut_short_by
