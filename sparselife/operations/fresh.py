"""New boards at generation 0, in the world and the rule of an old one."""

import os

from sparselife.errors import LifeError, Result
from sparselife.model import soups
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.symmetry import C1, Symmetry, fitted, made_symmetric
from sparselife.model.world import Sizing

DEFAULT_DENSITY = 0.35
_DEFAULT_SIDE = 64  # of random noise, along a side that is too long to fill
_LONGEST_FILLED = 8192
_MOST_NOISE = 16384 * 16384


def new_seed() -> int:
    return int.from_bytes(os.urandom(3), "big")


def random(
    board: Board, density: float, seed: int, area: tuple[int, int] | None, symmetry: Symmetry = C1
) -> Result[Board]:
    """Noise in the middle of the world; without an area, in all of it."""
    world = board.world
    sides = world.width, world.height
    width, height = (
        area
        or symmetry.shape
        or (s if s and s <= _LONGEST_FILLED else _DEFAULT_SIDE for s in sides)
    )
    box = Box.centred_on(world.middle, width, height)
    if not world.covers(box):
        raise LifeError(f"an area of {width}x{height} is larger than the world, which is {world}")
    if max(width, 32) * max(height, 32) > _MOST_NOISE:
        raise LifeError(f"an area of {width}x{height} is too large; 16384x16384 is the most")
    box = fitted(box, symmetry)
    cells = soups.noise(box, density, seed)
    if board.rule.is_table and not board.rule.name.endswith("History"):  # state 1 is not special
        cells = soups.in_random_states(cells, box, board.rule.states, seed)
    if symmetry.group.turns[1:]:
        cells = made_symmetric(cells, box, symmetry)
    board = board.cleared()._replace(cells=cells)
    is_filled = board.is_on_default_torus and box == world.box  # however thin the noise is
    return Result(board._replace(sizing=Sizing.HELD) if is_filled else board.held_if_across())
