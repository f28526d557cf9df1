"""A whole pattern that repeats: its period, how far it moves, and how people say that."""

from math import gcd
from typing import NamedTuple

from sparselife.engines.stepper import Stepper
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import Rule
from sparselife.model.transform import FLIPS
from sparselife.model.world import World


class Motion(NamedTuple):
    period: int
    dx: int
    dy: int

    @property
    def kind(self) -> str:
        if self.dx or self.dy:
            return "spaceship"
        return "still life" if self.period == 1 else "oscillator"

    @property
    def speed(self) -> str | None:
        far, near = sorted(map(abs, (self.dx, self.dy)), reverse=True)
        if not far:
            return None
        common = gcd(far, near, self.period)
        far, near, period = far // common, near // common, self.period // common
        fraction = "c" if period == 1 else f"c/{period}"
        if near not in (0, far):
            return f"({far},{near}){fraction} oblique"
        return f"{far if far > 1 else ''}{fraction} {'diagonal' if near else 'orthogonal'}"


def find_motion(start: Board, multiple: int, stepper: Stepper) -> Motion | None:
    """The shortest period, among the divisors of a number, after which the shape is back."""
    board, age = start, 0
    for period in (n for n in range(1, multiple + 1) if multiple % n == 0):
        board, age = stepper.step(board, period - age), period
        if board.population == start.population:
            move = _displacement(start.cells, board.cells, start.world, start.rule)
            if move and max(map(abs, move)) <= period * start.rule.range:
                return Motion(period, *move)
    return None


def _displacement(before: Cells, after: Cells, world: World, rule: Rule) -> Cell | None:
    if before == after:
        return 0, 0
    is_twisted = world.top_seam.twisted or world.side_seam.twisted
    if is_twisted and not set(FLIPS.values()) <= set(rule.symmetries):
        return None  # what crosses the edge comes back mirrored, and is then another pattern
    first, second = seams.gathered(before, world), seams.gathered(after, world)
    if not (first.bounds and second.bounds) or first.moved_to(0, 0) != second.moved_to(0, 0):
        return None
    dx, dy = second.bounds.left - first.bounds.left, second.bounds.top - first.bounds.top
    if world.has_walls:
        return dx, dy
    return _nearest(dx, world.width), _nearest(dy, world.height)


def _nearest(distance: int, side: int | None) -> int:
    return (distance + side // 2) % side - side // 2 if side else distance
