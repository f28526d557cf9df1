"""Changes to a board's cells or its world, which keep its generation."""

from sparselife.engines.controls import Controls
from sparselife.model import placement
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.geometry import Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.model.transform import IDENTITY, Transform
from sparselife.model.world import PLANE, World
from sparselife.operations import wrapping
from sparselife.operations.result import Result


def place(
    board: Board,
    pattern: PatternFile,
    corner: Cell | None,
    controls: Controls,
    phase: int = 0,
    transform: Transform = IDENTITY,
) -> Result[Board]:
    """The pattern is advanced on its own and transformed, and then added."""
    if not (corner or phase) and transform == IDENTITY and board.wrapping is Wrapping.CHOSEN:
        box = (pattern.as_drawn_in(board.world) or EMPTY).bounds
        corner = box and (box.left, box.top)
    cells = controls.stepper.step(Board(pattern.cells, PLANE, board.rule), phase).cells
    added = add(board, transform.of(cells), corner)
    return Result(added.value, [*pattern.warnings, *pattern.mismatch(board.rule), *added.notices])


def add(board: Board, cells: Cells, corner: Cell | None) -> Result[Board]:
    """With the corner of their box at a position, or centred."""
    world, state = board.world, board.wrapping
    cells = cells.moved_to(*corner) if corner else cells.centred_on(world.middle)
    after = board._replace(cells=board.cells | placement.laid(cells, world))
    if state is Wrapping.CHOSEN or (state is not Wrapping.WATCHED and board.cells):
        return Result(after)
    if world.covers(cells.bounds):
        return Result(after._replace(wrapping=Wrapping.WATCHED))
    return Result(after._replace(wrapping=Wrapping.CROSSED), [wrapping.CROSSED])


def set_cell(board: Board, cell: Cell, is_alive: bool) -> Result[Board]:
    one = placement.laid(Cells.of([cell]), board.world)
    return Result(board._replace(cells=board.cells | one if is_alive else board.cells - one))


def resize(board: Board, world: World) -> Result[Board]:
    return Result(placement.resized(board, world)._replace(wrapping=Wrapping.CHOSEN))
