"""Advancing a board."""

from sparselife.engines.controls import Controls
from sparselife.errors import Result
from sparselife.model.board import Board


def step(board: Board, generations: int, controls: Controls) -> Result[Board]:
    """Return a later board. Ctrl-C or the memory cap cuts it short on a whole generation."""
    with controls.progress("generations", generations) as show:
        after, reason = controls.stepper.advance(board, generations, show, controls.cancellation)
    return Result(after, cut_short_by=reason)
