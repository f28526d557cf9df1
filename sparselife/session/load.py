"""A pattern as a new board: under which rule, in which world, and where.

Until a size is chosen, the world is the 80×40 torus while that can do no harm, and else the plane.
"""

from itertools import accumulate
from math import prod
from typing import NamedTuple

from sparselife.analysis.period import find_motion
from sparselife.engines.stepper import Stepper
from sparselife.errors import Notice, Result
from sparselife.model.board import Board, PatternFile, check_room
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.geometry import Cell
from sparselife.model.rules import LIFE, Rule
from sparselife.model.world import DEFAULT_WORLD, PLANE, Sizing, World
from sparselife.support.text import counted

_LONGEST_PERIOD = 64  # of a pattern that may stay on the default torus


class Choices(NamedTuple):
    """The world and the rule that the user asked for. They apply again at every load."""

    world: World | None = None
    rule: Rule | None = None


def load(pattern: PatternFile, choices: Choices) -> Result[Board]:
    warnings = list(pattern.warnings)
    rule = pattern.rule or choices.rule or LIFE
    if choices.rule and rule != choices.rule:
        warnings.append(Notice(f"the pattern's rule {rule} overrides your {choices.rule}"))
    board = Board(pattern.cells, PLANE, rule, pattern.generation, pattern.notes)
    if board.cells.planes:
        fitted = with_rule(board, rule)  # which the user may have put in place of the file's
        board, pattern = fitted.value, pattern._replace(cells=fitted.value.cells)
        warnings += fitted.notices
    world = choices.world if pattern.world in (None, PLANE) else pattern.world
    if world is None:
        return Result(_in_default_world(board, pattern), warnings)
    world.check_range(rule.range)
    as_drawn = pattern.as_drawn_in(world) if world == choices.world != pattern.world else None
    cells = as_drawn or _positioned(pattern, world)
    if cells.bounds and not world.covers(cells.bounds):
        check_room(cells.bounds, world)
        cells = cells.centred_on(world.middle)
        warnings.append(Notice(f"the pattern's position is outside the {world}, so it was centred"))
    return Result(board._replace(cells=cells, world=world), warnings)


def load_discovery(cells: Cells, rule: Rule, choices: Choices) -> Result[Board]:
    """Return a board with what a search found: in the user's world, if that has room."""
    world = choices.world
    if world and not world.has_room_for(cells.box.grown(1)):
        board = load(PatternFile(cells, rule), Choices(world=PLANE)).value
        return Result(
            board, [Notice(f"it needs more room than the {world}, so it is on the plane")]
        )
    return load(PatternFile(cells, rule), choices._replace(rule=None))


def _in_default_world(board: Board, pattern: PatternFile) -> Board:
    cells = _positioned(pattern, DEFAULT_WORLD)
    on_torus = board._replace(cells=cells, world=DEFAULT_WORLD, sizing=Sizing.OPEN)
    was_on_torus = pattern.sizing is not Sizing.CHOSEN
    if DEFAULT_WORLD.covers(cells.bounds) and (was_on_torus or pattern.world is None):
        if pattern.sizing is Sizing.HELD:
            return on_torus._replace(sizing=Sizing.HELD)
        if suits_torus(on_torus):
            return on_torus
    # What we saved from the torus keeps the positions that it had there.
    return board.on_plane()._replace(cells=cells if was_on_torus else _positioned(pattern, PLANE))


def _positioned(pattern: PatternFile, world: World) -> Cells:
    if pattern.is_positioned:
        return pattern.cells.shifted(*world.middle)
    return pattern.cells.centred_on(world.middle)


def with_rule(board: Board, rule: Rule) -> Result[Board]:
    board.world.check_range(rule.range)
    if board.cells.planes and board.rule.name.endswith("History") and rule.states == 2:
        alive = board.cells.occupied - board.cells.planes[0]  # the odd states
        cause = f"{rule} has no marks, so only the live cells were kept"
        return Result(board._replace(cells=alive, rule=rule), [Notice(cause)])
    lost = in_states_beyond(board.cells, rule)
    if not lost:
        return Result(board._replace(rule=rule))
    cause = f"removed {counted(lost.population, 'cell')} in states that {rule} lacks"
    return Result(board._replace(cells=board.cells - lost, rule=rule), [Notice(cause)])


def in_states_beyond(cells: Cells, rule: Rule) -> Cells:
    if not cells.planes:
        return EMPTY
    from sparselife.model.cells.states import from_state_up

    return from_state_up(cells, rule.states)


def suits_torus(board: Board) -> bool:
    """Return whether the cells repeat on the plane, and no phase reaches round the torus.

    Then the torus, wherever they are put in it, cannot change their story.
    """
    plane, stepper = board.on_plane().with_b0_parity(), Stepper()
    most_cells = prod(DEFAULT_WORLD.sides)
    motion = _has_room(plane) and find_motion(plane, _LONGEST_PERIOD, stepper, most_cells)
    if not motion:
        return False
    phases = accumulate(range(motion.period - 1), lambda each, _: stepper.step(each), initial=plane)
    return all(_has_room(each) and not _reaches_round(each) for each in phases)


def _has_room(board: Board) -> bool:
    box, reach = board.cells.bounds, 2 * board.rule.range
    return reach < min(DEFAULT_WORLD.sides) and (not box or DEFAULT_WORLD.has_room_for(box))


def _reaches_round(phase: Board) -> bool:
    centred = phase.cells.centred_on(DEFAULT_WORLD.middle)
    return phase._replace(cells=centred, world=DEFAULT_WORLD).touches_across_edge


def holding(board: Board, cell: Cell) -> Board:
    """Return the board, on the plane if its world lacks this cell and it is free to go there."""
    board = board.held_if_across()
    is_outside = board.sizing is Sizing.OPEN and not board.world.holds(cell)
    return board.on_plane() if is_outside else board


def as_shape(pattern: PatternFile, rule: Rule | None) -> Result[Board]:
    """Return a pattern on the plane: where its file puts it, or else with its corner at 0 0."""
    loaded = load(pattern._replace(world=None), Choices(PLANE, rule))
    cells = loaded.value.cells if pattern.is_positioned else loaded.value.cells.moved_to(0, 0)
    return Result(loaded.value._replace(cells=cells), loaded.notices)
