"""A pattern as a new board: in which world, under which rule, and where."""

from typing import NamedTuple

from sparselife.errors import Notice, Result
from sparselife.model.board import Board, check_room
from sparselife.model.cells import Cells
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import DEFAULT_WORLD, PLANE, Sizing, World
from sparselife.operations.default_world import suits_torus


class Choices(NamedTuple):
    """What the user asked for with `size` and `rule`. It applies again at every load."""

    world: World | None = None
    rule: Rule | None = None


def load(pattern: PatternFile, choices: Choices) -> Result[Board]:
    warnings = list(pattern.warnings)
    rule = pattern.rule or choices.rule or LIFE
    if choices.rule and rule != choices.rule:
        warnings.append(Notice(f"the pattern's rule {rule} overrides your {choices.rule}"))
    board = Board(pattern.cells, PLANE, rule, pattern.generation, pattern.notes)
    if board.cells.planes:
        from sparselife.operations.rule_change import with_rule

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
