"""An earlier generation of a board on which everything repeats."""

from sparselife.analysis import fate, limits, separation
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError, Result
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.operations import edit
from sparselife.support.text import counted


def rewind(board: Board, generations: int, controls: Controls) -> Result[Board]:
    """An edit, so the generation's number stays."""
    if board.rule.clocked and generations % 2:
        raise LifeError(
            f"in {board.rule} even and odd generations differ; rewind by an even number"
        )
    return edit.lay(board, _unwrapped_past(board, generations, controls), edit.replace)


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
        # What leans on the edges repeats only as a whole, and a huge ship is not taken apart.
        cells = _whole_taken_back(board, generations, controls)
        if cells is None:
            raise
    return _checked(cells, board, generations, controls)


def _each_taken_back(board: Board, generations: int, controls: Controls) -> Cells:
    objects = separation.objects(board, controls)
    if unsettled := next((each for each in objects if not each.orbit), None):
        (x, y), box = separation.corner_of(unsettled, board), unsettled.shape.box
        cells = counted(unsettled.shape.population, "cell")
        what = f"the {box.width}x{box.height} object at {x} {y} ({cells})"
        raise LifeError(f"{what} does not repeat, so it cannot go back")
    return separation.cells_of(objects, -generations)


def _whole_taken_back(board: Board, generations: int, controls: Controls) -> Cells | None:
    found = fate.fate_of(board, limits.REWOUND_PERIOD, controls)
    if not isinstance(found, fate.Repeats):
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
