"""Lets an engine for the plane step a torus, a tube or a walled world.

A torus is a plane tiled with copies of itself. News travels one cell a generation, so the world
and a border of copies n cells deep are right for n generations; then crop, and begin again.
"""

from sparselife.cells import Cells
from sparselife.engines.base import Engine, Mark, Setting
from sparselife.geometry import Box
from sparselife.world import World

_FEW_OFFSETS = 256


class Unrolled(Engine):
    marks_to_keep = 4  # a glider is back after four laps

    def __init__(self, setting: Setting, plane: Engine, deepest: int | None = None) -> None:
        """`deepest` bounds the border, for an engine that pays for every copy."""
        super().__init__(setting)
        self._plane, self._deepest = plane, deepest

    def _load(self, cells: Cells) -> None:
        self._lasts = self._made = 0

    def _advance(self, limit: int) -> int:
        if self._lasts == 0:
            cells, world = self.cells(), self.setting.world
            if not cells.bounds:
                self._plane.load(cells)
                return limit
            clearance = world.clearance(cells.bounds) or 0
            if world.has_walls:  # the first cell past a wall does no harm until it is cropped
                depth = clearance + 1
            elif clearance >= (depth := min(limit, self._depth())):
                depth = clearance
            else:
                cells = _bordered(cells, world, depth)
            self._plane.load(cells)
            self._lasts = depth
        made = self._plane.advance(min(limit, self._lasts))
        self._lasts, self._made = self._lasts - made, self._made + made
        return made

    def _depth(self) -> int:
        sides = self.setting.world.sides
        if self._deepest:
            return min(self._deepest, 4 * min(sides))
        # Copies line up with the quadtree again after as many as a side's odd part. If that is
        # soon, a deep border is mostly shared squares and costs little.
        offsets = 1
        for side in sides:
            offsets *= side // (side & -side)
        # Otherwise a lap of exactly one side, after which ships are soonest seen to be back.
        return max(min(sides), 16 * self._made) if offsets <= _FEW_OFFSETS else min(sides)

    def _read(self) -> Cells:
        return self.setting.world.clipped(self._plane.cells())

    def mark(self) -> Mark | None:
        if self._lasts:
            return None
        cells = self.cells()
        if self.setting.world.has_walls or not cells.bounds:
            return Mark(cells)
        return Mark(cells.moved_to(0, 0), cells.bounds.left, cells.bounds.top)


def _bordered(cells: Cells, world: World, depth: int) -> Cells:
    wanted = world.spanning(cells.extent).grown(depth)
    if world.width:
        cells = _repeated(cells, world.width, 0, depth, wanted)
    if world.height:
        cells = _repeated(cells, 0, world.height, depth, wanted)
    return cells


def _repeated(cells: Cells, dx: int, dy: int, depth: int, wanted: Box) -> Cells:
    """Copies every (dx, dy) in both directions, tripling their number until they reach `depth`."""
    reach = 0
    while reach < depth:
        before, after = cells.shifted(-dx, -dy), cells.shifted(dx, dy)
        cells = cells | before.cropped(wanted) | after.cropped(wanted)
        reach, dx, dy = reach + dx + dy, 3 * dx, 3 * dy
    return cells
