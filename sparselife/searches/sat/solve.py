"""Boards that a SAT solver finds: an ancestor, a still life, an oscillator or a spaceship."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import NamedTuple

from sparselife.engines.stepper import Controls
from sparselife.errors import LifeError, Notice, Result
from sparselife.model import seams
from sparselife.model.board import Board, wrapped_into
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Motion
from sparselife.model.symmetry import Symmetry
from sparselife.model.world import World
from sparselife.searches import runner
from sparselife.searches.sat import tasks
from sparselife.searches.sat.formula import clamped
from sparselife.searches.sat.tasks import Answer, Finding, Site, framings
from sparselife.searches.square_rule import square_table
from sparselife.searches.workers import Task
from sparselife.support.text import brief, counted

MOST_UNKNOWNS = 20_000  # cells times generations; each costs some 200 clauses
MOST_COUNTED = 2_500  # cells of which the fewest are to live; counting them costs their square


class Solution(NamedTuple):
    answer: Answer
    board: Board | None = None  # if one was found
    is_smallest: bool = False  # proved so, within the margin


@dataclass
class Problem(runner.Search[Finding]):
    """One task for the solver, of which the last finding stands."""

    task: Task[Finding]
    board: Board  # that the answer is laid on
    is_solved_by: Callable[[Cells], bool]  # by our own stepping
    wants_smallest: bool = False

    noun, is_opaque, latest = "s of solving", True, Finding(Answer.TIMEOUT)

    def jobs(self, wanted: int | None) -> int:
        return 1

    def tasks(self) -> list[Task[Finding]]:
        return [self.task]

    def take(self, result: Finding) -> None:
        self.latest = result

    def progress(self, seconds: float) -> tuple[int, str]:
        news = {
            Answer.FOUND: f"best so far: {counted(len(self.latest.cells), 'cell')}",
            Answer.NONE: "none in the margin; would a wider one help?",
        }
        return int(seconds), news.get(self.latest.answer, "")


def predecessor(
    board: Board,
    generations: int,
    margin: int,
    smallest: bool,
    timeout: float | None,
    controls: Controls,
) -> Result[Solution]:
    """Find an ancestor of the board. It is an edit, so the generation's number stays."""
    site = _site(board, margin, generations, smallest)

    def is_ancestor(cells: Cells) -> bool:
        return _later(board, cells, generations, controls) == board.cells

    task = partial(tasks.find_ancestor, site, generations, smallest)
    return _solve(Problem(task, board, is_ancestor, smallest), timeout, controls)


def stabilize(
    board: Board, margin: int, timeout: float | None, controls: Controls
) -> Result[Solution]:
    def is_still_life(cells: Cells) -> bool:
        return not board.cells - cells and _later(board, cells, 1, controls) == cells

    task = partial(tasks.find_still_life, _site(board, margin, 1, smallest=True))
    return _solve(Problem(task, board, is_still_life, wants_smallest=True), timeout, controls)


def search(
    board: Board,
    size: tuple[int, int],
    repeat: Motion,
    symmetry: Symmetry,
    timeout: float | None,
    controls: Controls,
) -> Result[Solution]:
    """Find a pattern that moves so, in a box in the middle of a new board."""
    table, world, (width, height) = _table_for(board), board.world, size
    box = Box.centred_on(world.middle, width, height)
    _check_size(box, repeat.period, "try a smaller box or period")
    if not world.covers(box):
        raise LifeError(f"a box of {width}x{height} is larger than the world, which is {world}")

    def repeats_after(cells: Cells, parts: int) -> bool:
        period, dx, dy = (each // parts for each in repeat)
        return _later(board, cells, period, controls) == world.wrapped(cells.shifted(dx, dy))

    def is_repeater(cells: Cells) -> bool:
        is_sooner = any(repeats_after(cells, prime) for prime in repeat.primes)
        return bool(cells) and repeats_after(cells, 1) and not is_sooner

    ways = framings(box, symmetry, (repeat.dx, repeat.dy))
    task = partial(tasks.find_repeater, table, _world_to_search(world, box, repeat), ways, repeat)
    return _solve(Problem(task, board.cleared(), is_repeater), timeout, controls)


def _world_to_search(world: World, box: Box, repeat: Motion) -> World:
    """Return the world without its ends along a ship's way.

    Or the ship might lean on a wall ahead, or on its own tail round a torus.
    """
    path = Box.at(0, 0, box.width + 2 * bool(repeat.dx), box.height + 2 * bool(repeat.dy))
    if not (world.has_walls or world.has_room_for(path)):
        raise LifeError(f"a ship needs two free cells ahead of its box, and the world is {world}")
    width, height = None if repeat.dx else world.width, None if repeat.dy else world.height
    return World.sized(width, height, world.edges)


def _table_for(board: Board) -> int:
    if not board.world.is_plain:
        raise LifeError(
            f"the solver takes no twisted or shifted edges, and this is a {board.world}"
        )
    return square_table(board.rule)


def _site(board: Board, margin: int, generations: int, smallest: bool) -> Site:
    table, world = _table_for(board), board.world
    is_few = board.population <= MOST_UNKNOWNS  # more are refused below, wherever they lie
    if not (bounds := (seams.unwrapped(board.cells, world) if is_few else board.cells).bounds):
        raise LifeError("the board is empty")
    box = bounds.grown(margin)
    reach = clamped(box.grown(generations - 1), world)
    advice = "the box grows with each, so try fewer, or a smaller pattern or margin"
    _check_size(
        reach, generations, advice if generations > 1 else "try a smaller pattern or margin"
    )
    if smallest and (area := clamped(box, world).area) > MOST_COUNTED:
        raise LifeError(
            f"with its margin the pattern covers {area:,} cells, too many to find the smallest "
            f"answer; the limit is {MOST_COUNTED:,}"
        )
    return Site(table, world, list(board.cells), box)


def _check_size(box: Box, generations: int, advice: str) -> None:
    if box.area * generations > MOST_UNKNOWNS:
        raise LifeError(
            f"{brief(box.width)}x{brief(box.height)} cells for {brief(generations)} "
            f"generation{'s' * (generations > 1)} are too many for the solver: the limit is "
            f"{MOST_UNKNOWNS:,} in all; {advice}"
        )


def _later(board: Board, cells: Cells, generations: int, controls: Controls) -> Cells:
    return controls.spare_stepper().step(board._replace(cells=cells), generations).cells


def _solve(problem: Problem, timeout: float | None, controls: Controls) -> Result[Solution]:
    if not find_spec("pysat"):
        raise LifeError("this needs python-sat, which is not installed here")
    cut_short_by = runner.run(problem, runner.Resources(timeout=timeout), controls)
    finding, board = problem.latest, problem.board
    if finding.answer is not Answer.FOUND:
        if cut_short_by:
            raise cut_short_by
        return Result(Solution(finding.answer))
    cells = Cells.of(finding.cells)
    if not problem.is_solved_by(cells):
        raise RuntimeError("the solver's answer did not hold when it was stepped")
    board = board.edited(wrapped_into(cells, board.world))
    notices = []
    if problem.wants_smallest and not finding.is_smallest:
        best = counted(cells.population, "cell")
        notices.append(Notice(f"stopped early: the best so far, {best}, is not proved smallest"))
    return Result(Solution(Answer.FOUND, board, finding.is_smallest), notices, cut_short_by)
