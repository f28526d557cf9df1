"""The populations of a board's next generations."""

from collections.abc import Iterator, Sequence

from sparselife.engines.controls import Controls
from sparselife.engines.costs import could_ever_list
from sparselife.engines.stepper import Recorder
from sparselife.errors import RAISE_MEMORY_CAP, LifeError, MemoryCapReached, Result
from sparselife.model.board import Board

_RUN = 256  # generations
_MOST_UNSAMPLED = 100_000  # generations, or blocks of cells
_SAMPLES = 512


def every(board: Board, generations: int, controls: Controls) -> Result[Iterator[Sequence[int]]]:
    """From the present one on, in runs that are worked out as they are taken."""
    return Result(_runs(board, generations, controls))


def overview(board: Board, generations: int, controls: Controls) -> Result[dict[int, int]]:
    """By generation: all of them, or samples if that would take long."""
    if max(generations, board.cells.block_count) <= _MOST_UNSAMPLED:
        populations = (each for run in _runs(board, generations, controls) for each in run)
        found = dict(enumerate(populations, board.generation))
    else:
        found = dict(_samples(board, generations, controls))
    return Result(found)


def _runs(board: Board, generations: int, controls: Controls) -> Iterator[Sequence[int]]:
    try:
        run = Recorder(controls.memory, generations).start(board.clocked())
        with controls.progress("generations", generations) as show:
            for done in range(0, generations or 1, _RUN):
                run.record(min(_RUN, generations - done))
                yield run.populations[:]
                del run.populations[:]  # or a long series would fill the memory
                show(done)
    except MemoryCapReached:
        cause = "the pattern is too large to follow one generation at a time"
        raise LifeError(cause, RAISE_MEMORY_CAP if could_ever_list(board.cells) else None) from None


def _samples(board: Board, generations: int, controls: Controls) -> Iterator[tuple[int, int]]:
    first = board.generation
    with controls.progress("generations", generations) as show:
        for age in sorted({generations * i // _SAMPLES for i in range(_SAMPLES + 1)}):
            board = controls.stepper.step(board, first + age - board.generation)
            show(age)
            yield board.generation, board.population
