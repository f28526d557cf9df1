"""An earlier generation of a board on which everything repeats."""

from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell
from sparselife.operations import edit, identify
from sparselife.operations.result import Result
from sparselife.support.text import counted


def rewind(board: Board, generations: int, controls: Controls) -> Result[Board]:
    """An edit, so the generation's number stays."""
    if board.rule.clocked and generations % 2:
        raise LifeError(
            f"in {board.rule} even and odd generations differ; rewind by an even number"
        )
    return edit.lay(board, _unwrapped_past(board, generations, controls), edit.instead)


def earlier(board: Board, generations: int, controls: Controls) -> Board:
    """For a board on the plane."""
    cells = _unwrapped_past(board, generations, controls)
    return board._replace(cells=cells, generation=board.generation - generations)


def _unwrapped_past(board: Board, generations: int, controls: Controls) -> Cells:
    if not (generations and board.cells):
        return board.cells
    try:
        return _checked(
            _each_taken_back(board, generations, controls), board, generations, controls
        )
    except LifeError:
        # A loop of gliders repeats only with its reflectors, and a huge ship is not taken apart.
        cells = _whole_taken_back(board, generations, controls)
        if cells is None:
            raise
    return _checked(cells, board, generations, controls)


def _each_taken_back(board: Board, generations: int, controls: Controls) -> Cells:
    states: dict[Cell, int] = {}
    for thing in identify.things(board, controls):
        if thing.orbit is None:
            seen = identify.sighting(thing, board)
            what = f"the {seen.width}x{seen.height} object at {seen.x} {seen.y}"
            raise LifeError(
                f"{what} ({counted(seen.population, 'cell')}) does not repeat, so it cannot go back"
            )
        states |= thing.at(-generations)
    return Cells.in_states(states)


def _whole_taken_back(board: Board, generations: int, controls: Controls) -> Cells | None:
    found = identify.as_it_repeats(board, controls)
    if found is None:
        return None
    period, dx, dy = found.motion
    laps, phase = divmod(-generations, period)
    return controls.spare_stepper().step(board, phase).cells.shifted(laps * dx, laps * dy)


def _checked(cells: Cells, board: Board, generations: int, controls: Controls) -> Cells:
    cells = cells.occupied if board.rule.clocked else cells
    inside = board.world.wrapped(cells)
    if board.world.has_walls and inside != cells:
        raise LifeError(
            f"an object would go back past the edge of the world, which is {board.world}"
        )
    start = board._replace(cells=inside, generation=board.generation - generations)
    with controls.progress("generations", generations) as show:
        if controls.spare_stepper().step(start, generations, show).cells != board.cells:
            time = counted(generations, "generation")
            raise LifeError(f"taken back {time}, some objects would meet on the way")
    return cells if board.world.has_room_for(cells.bounds or cells.extent) else inside
