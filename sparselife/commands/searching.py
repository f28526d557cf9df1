"""Commands that look for patterns. `search` is imported only when one of them runs."""

from typing import TYPE_CHECKING

from sparselife.commands.context import Context, Messages, output, status, warnings
from sparselife.commands.edits import SYMMETRY
from sparselife.commands.language import hints
from sparselife.commands.language.table import JSON, Argument, Option, between, command
from sparselife.errors import LifeError, Result
from sparselife.model.rules import LIFE
from sparselife.model.symmetry import C1, Symmetry
from sparselife.session import Cause
from sparselife.support import numerals, paths

if TYPE_CHECKING:
    from sparselife.commands.search_reports import Question
    from sparselife.search.census.batch import Haul
    from sparselife.search.sat.solve import Solution

_LONG_CENSUS = 10_000  # soups

_TIMEOUT = Option("timeout", "give up after this long", "SECONDS", numerals.seconds)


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
    from sparselife.commands import search_reports
    from sparselife.search.census import search
    from sparselife.search.runner import Resources

    def announce(haul: "Haul", apgcode: str, soup: int) -> None:
        if count >= _LONG_CENSUS:
            context.host.emit(status(search_reports.news(apgcode, haul.source(soup), haul.rule)))

    rule = context.board.rule
    is_rule_given = context.session.state.choices.rule or rule != LIFE
    config = search.CensusConfig(
        count, rule if is_rule_given else None, seed, symmetry and symmetry.name, resume
    )
    result = search.census(config, Resources(jobs, scheduler), context.controls, announce)
    found, rule = result.value
    yield context.as_json(vars(found)) if json else output(*search_reports.report(found, rule))
    yield from warnings(result.notices)
    if result.cut_short_by:
        raise result.cut_short_by


@command(
    "predecessor",
    Argument("generations", "N", numerals.positive, optional=True),
    Option("margin", "how far beyond the cells' box to look (2)", "M", numerals.count),
    Option("smallest", "with as few cells as can be"),
    _TIMEOUT,
    JSON,
    examples=("predecessor", "predecessor --smallest", "load text:HI; predecessor 2; step 2"),
)
def predecessor(
    context: Context,
    generations: int = 1,
    margin: int = 2,
    smallest: bool = False,
    timeout: float | None = None,
    json: bool = False,
) -> Messages:
    """Find cells that become these in N generations (1).

    They take the place of these; `undo` brings them back.
    """
    from sparselife.commands.search_reports import about_predecessor
    from sparselife.search.sat import solve

    board = context.board
    result = solve.predecessor(board, generations, margin, smallest, timeout, context.controls)
    question = about_predecessor(board.world, generations, margin)
    return _answered(context, question, result, Cause.DRAW, json)


@command(
    "stabilize stabilise",
    Option("margin", "how far beyond the cells' box to look (4)", "M", numerals.count),
    _TIMEOUT,
    JSON,
    examples=("stabilize", "load 8o!; stabilize --margin 3"),
)
def stabilize(
    context: Context, margin: int = 4, timeout: float | None = None, json: bool = False
) -> Messages:
    """Add as few cells as can be, to make a still life.

    If it is stopped, it keeps the best so far.
    """
    from sparselife.commands.search_reports import about_still_life
    from sparselife.search.sat import solve

    result = solve.stabilize(context.board, margin, timeout, context.controls)
    return _answered(context, about_still_life(context.board, margin), result, Cause.DRAW, json)


@command(
    "search",
    Argument("width", "W", numerals.positive),
    Argument("height", "H", numerals.positive),
    Option("period", "exactly this; 1 is a still life (needed)", "P", numerals.positive),
    Option("dx", "cells that it moves to the right in a period", "X", numerals.coordinate),
    Option("dy", "cells that it moves down in a period", "Y", numerals.coordinate),
    SYMMETRY,
    _TIMEOUT,
    JSON,
    examples=("search 9 9 --period 3 --symmetry D2_+1", "search 5 7 --period 4 --dy -2"),
)
def search(
    context: Context,
    width: int,
    height: int,
    period: int | None = None,
    dx: int = 0,
    dy: int = 0,
    symmetry: Symmetry = C1,
    timeout: float | None = None,
    json: bool = False,
) -> Messages:
    """Find an oscillator or a spaceship that fits a box.

    It replaces the board. A ship's box holds its whole way through one period.
    """
    from sparselife.commands.search_reports import about_repeater
    from sparselife.model.geometry import Motion
    from sparselife.search.sat import solve

    if period is None:
        raise LifeError(f"search needs a period, as in `search {width} {height} --period 2`")
    board, size, repeat = context.board, (width, height), Motion(period, dx, dy)
    result = solve.search(board, size, repeat, symmetry, timeout, context.controls)
    question = about_repeater(board, size, repeat, symmetry)
    return _answered(context, question, result, Cause.NEW, json)


def _answered(
    context: Context, question: "Question", result: Result["Solution"], cause: Cause, json: bool
) -> Messages:
    answer, board, is_smallest = result.value
    if board:
        is_new = cause.replaces_pattern or board.cells != context.board.cells
        yield from context.commit(cause, Result(board, result.notices))
        yield status(question.success(board.population, is_smallest, is_new))
    if json:
        name, population = question.result(answer), board and board.population
        yield context.as_json({"result": name, "population": population, "smallest": is_smallest})
    if not board:
        raise LifeError(question.failure(answer))
    if result.cut_short_by:
        raise result.cut_short_by
