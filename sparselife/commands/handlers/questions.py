"""Commands that ask about a pattern. `analysis` is imported only when one of them runs."""

from collections.abc import Callable, Iterator, Sequence

from sparselife.commands import wording
from sparselife.commands.context import Context, Messages, output, warnings
from sparselife.commands.handlers.files import SOURCE
from sparselife.commands.handlers.reports import as_json
from sparselife.commands.table import JSON, Argument, Option, between, command, position
from sparselife.engines.base import Setting
from sparselife.errors import LifeError, MemoryCapReached, OutOfRoom
from sparselife.model import placement
from sparselife.model.board import Board
from sparselife.model.geometry import Cell
from sparselife.model.world import PLANE
from sparselife.render.chart import chart
from sparselife.support import numerals

_MOST_EXAMINED = 100_000_000  # every population is kept
_MOST_PLOTTED = 100_000  # generations that a chart looks at one by one
_SAMPLES = 512  # and how many it takes of a longer stretch
_RUN = 256


@command(
    "analyze analyse",
    SOURCE._replace(optional=True),
    Option("limit", "generations to examine (100,000)", "N", between(1, _MOST_EXAMINED)),
    JSON,
    examples=("analyze", "analyze loafer", "analyze r-pentomino --json"),
)
def analyze(
    context: Context, source: str | None = None, limit: int | None = None, json: bool = False
) -> Messages:
    """Say what a pattern is, or what it becomes.

    With no SOURCE: the board, in its own world. With one: that pattern, in its file's grid or
    else on the plane. The board stays as it is.
    """
    from sparselife.analysis.analyze import classify
    from sparselife.analysis.analyze.report import report

    session, board = context.session, context.board
    if source is not None:
        choices = session.state.choices._replace(world=PLANE)
        board, notes = placement.board_for(context.find(source).pattern, choices)
        yield from warnings(notes)
    with context.host.progress("generations", limit or classify.DEFAULT_LIMIT) as watch:
        found = report(classify.classify(board, limit, session.stepper.memory, watch))
    if source is None and found.kind not in ("spaceship", "empty"):
        reached = found.settles_at - board.generation if found.settles_at else 0
        yield from warnings(session.edge_warnings(found.examined or found.period or reached + 100))
    yield as_json(vars(found)) if json else output(*wording.analysis(found, board, limit))


@command(
    "census",
    Argument("count", "N", numerals.positive),
    Option("seed", "soup i is this text followed by i", "TEXT"),
    Option("jobs", "processes (one a core)", "J", between(1, 1024)),
    Option("scheduler", "run on the Dask cluster at this address", "ADDRESS"),
    JSON,
    examples=("census 20", "census 5 --seed demo --json"),
)
def census(
    context: Context,
    count: int,
    seed: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    json: bool = False,
) -> Messages:
    """Run N random soups, and count what they leave.

    Soups are Catagolue's: 16x16, on the plane. Ctrl-C reports those that are finished.
    """
    from sparselife.analysis.census import workers
    from sparselife.analysis.census.summary import conclude
    from sparselife.analysis.census.totals import CensusTotals

    seed = workers.new_seed() if seed is None else seed
    rule, totals = context.board.rule, CensusTotals()
    cut_short_by: BaseException | None = None
    try:
        with context.host.progress("soups", count) as watch:
            workers.run(
                totals, rule, seed, count, jobs, scheduler, watch, context.host.cancellation
            )
    except KeyboardInterrupt:
        cut_short_by = KeyboardInterrupt(f"stopped after {totals.soups:,} of {count:,} soups")
    except LifeError as error:
        if not totals.soups:
            raise
        cut_short_by = error
    found = conclude(totals, rule, seed)
    yield as_json(vars(found)) if json else output(*wording.census(found, rule))
    if cut_short_by:
        raise cut_short_by


@command("why", position(), examples=("why 40 20",))
def why(context: Context, cell: Cell) -> Messages:
    """Show a cell's neighbours, and which rule decides its fate."""
    from sparselife.analysis import explain

    board = context.board
    inside = board.world.wrap(cell)
    if inside is None:
        raise LifeError(f"that cell is past the edge of the world, which is {board.world}")
    yield output(
        *wording.why(inside, explain.verdict(board, inside), explain.object_at(board, inside))
    )


@command(
    "plot",
    Argument("count", "N", numerals.positive),
    Option("csv", "print the numbers"),
    examples=("plot 200", "plot 10 --csv"),
)
def plot(context: Context, count: int, csv: bool = False) -> Messages:
    """Chart the population over the next N generations.

    The board stays as it is.
    """
    board = context.board
    yield from warnings(context.session.edge_warnings(count))
    with context.host.progress("generations", count) as watch:
        if csv:
            yield output("generation,population")
            for start, run in _runs(context, count, watch):
                yield output(*(f"{start + i},{population}" for i, population in enumerate(run)))
            return
        ages: Sequence[int] = range(count + 1)
        if count <= _MOST_PLOTTED and board.cells.block_count <= _MOST_PLOTTED:
            populations = [each for _, run in _runs(context, count, watch) for each in run]
        else:
            ages = sorted({count * i // _SAMPLES for i in range(_SAMPLES + 1)})
            populations = list(_sampled(context, board, ages, watch))
    generations = [board.generation + age for age in ages]
    yield output(*chart(generations, populations, context.host.unicode))
    yield output(wording.extremes(generations, populations, is_sampled=len(ages) <= count))


def _runs(
    context: Context, count: int, watch: Callable[[int], None]
) -> Iterator[tuple[int, Sequence[int]]]:
    """Every population from now on, some at a time, each run after its first generation."""
    from sparselife.engines.recorder import Recorder

    board = context.board
    setting = Setting(board.rule, board.world, context.session.stepper.memory)
    recorder = Recorder(setting, count)
    try:
        recorder.load(board.cells)
        recorder.engine()
        yield board.generation, [board.population]
        for done in range(0, count, _RUN):
            yield board.generation + done + 1, recorder.record(min(_RUN, count - done))
            watch(done)
    except OutOfRoom:
        cause = "the pattern is too large to follow one generation at a time"
        raise MemoryCapReached(setting.memory, cause) from None


def _sampled(
    context: Context, board: Board, ages: Sequence[int], watch: Callable[[int], None]
) -> Iterator[int]:
    first = board.generation
    for age in ages:
        board = context.session.stepper.step(board, first + age - board.generation)
        watch(age)
        yield board.population
