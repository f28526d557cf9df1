"""A pattern as a new board: in which world, under which rule, and where."""

from typing import NamedTuple

from sparselife.errors.notices import Notice
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import Cells
from sparselife.model.pattern_file import PatternFile
from sparselife.model.placement import check_room
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import DEFAULT_WORLD, PLANE, World
from sparselife.operations.result import Result

_LEAST_CLEARANCE = 8  # free cells that the default torus must leave on each side of a pattern


class Choices(NamedTuple):
    """What the user asked for with `size` and `rule`. It applies again at every load."""

    world: World | None = None
    rule: Rule | None = None


def load(pattern: PatternFile, choices: Choices) -> Result[Board]:
    warnings = list(pattern.warnings)
    rule = pattern.rule or choices.rule or LIFE
    if choices.rule and rule != choices.rule:
        warnings.append(Notice(f"the pattern's rule {rule} overrides your {choices.rule}"))
    world = _world_for(pattern, choices.world)
    world.check_range(rule.range)
    as_drawn = pattern.as_drawn_in(world) if world == choices.world != pattern.world else None
    cells = as_drawn or _positioned(pattern, world)
    if cells.bounds and not world.covers(cells.bounds):
        check_room(cells.bounds, world)
        cells = cells.centred_on(world.middle)
        warnings.append(Notice(f"the pattern's position is outside the {world}, so it was centred"))
    is_unchosen = world == DEFAULT_WORLD and not choices.world and pattern.world != world
    wrapping = Wrapping.WATCHED if is_unchosen else Wrapping.CHOSEN
    board = Board(cells, world, rule, pattern.generation, pattern.notes, wrapping)
    if not cells.planes:
        return Result(board, warnings)
    from sparselife.operations.rule_change import with_rule

    fitted = with_rule(board, rule)  # which the user may have put in place of the file's
    return Result(fitted.value, [*warnings, *fitted.notices])


def _world_for(pattern: PatternFile, chosen: World | None) -> World:
    if pattern.world and pattern.world != PLANE:
        return pattern.world
    if chosen or (pattern.world and not pattern.is_from_default_world):
        return chosen or PLANE
    box = _positioned(pattern, DEFAULT_WORLD).bounds
    clearance = 0 if pattern.is_from_default_world else _LEAST_CLEARANCE
    return DEFAULT_WORLD if DEFAULT_WORLD.covers(box and box.grown(clearance)) else PLANE


def _positioned(pattern: PatternFile, world: World) -> Cells:
    if pattern.is_positioned:
        return pattern.cells.shifted(*world.middle)
    return pattern.cells.centred_on(world.middle)
