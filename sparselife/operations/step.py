"""Advancing a board."""

from sparselife.engines.controls import Controls
from sparselife.engines.stepper import Watcher
from sparselife.model.board import Board
from sparselife.operations.result import Result


def step(
    board: Board, generations: int, controls: Controls, is_enough: Watcher | None = None
) -> Result[Board]:
    """A cancellation or the memory cap cuts it short on a whole generation."""
    with controls.progress("generations", generations) as show:

        def watch(made: int) -> bool:
            show(made)
            return bool(is_enough and is_enough(made))

        after, reason = controls.stepper.advance(board, generations, watch, controls.cancellation)
    return Result(after, cut_short_by=reason)
