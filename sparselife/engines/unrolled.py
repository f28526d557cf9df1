"""Stepping a torus, a tube or a walled world with an engine for the plane.

A change spreads by at most one cell a generation, so the world and a border of copies n cells deep
are right for n generations; then crop, and begin again.
"""

from collections.abc import Sequence

from sparselife.engines.base import Engine, EngineConfig, Snapshot
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.world import World


def bordered(cells: Cells, world: World, depth: int) -> Cells:
    """Return the cells with copies of them beyond each joined edge, to this depth."""
    wanted = world.spanning(cells.extent).grown(depth)
    if world.width:
        cells = _repeated(cells, world.width, 0, depth, wanted)
    if world.height:
        cells = _repeated(cells, 0, world.height, depth, wanted)
    return cells


def _repeated(cells: Cells, dx: int, dy: int, depth: int, wanted: Box) -> Cells:
    """Return the cells copied every (dx, dy) both ways, by tripling until they reach `depth`."""
    reach = 0
    while reach < depth:
        before, after = cells.shifted(-dx, -dy), cells.shifted(dx, dy)
        cells = cells | before.cropped(wanted) | after.cropped(wanted)
        reach, dx, dy = reach + dx + dy, 3 * dx, 3 * dy
    return cells


class Unrolled(Engine):
    """An engine for a world with edges, made from one for the plane.

    `deepest` bounds the border, for an engine that pays for every copy.
    """

    snapshots_to_keep = 4  # a glider is back after four laps

    def __init__(self, config: EngineConfig, plane: Engine, deepest: int | None = None) -> None:
        super().__init__(config)
        self._plane, self._deepest = plane, deepest

    def _load(self, cells: Cells) -> None:
        self._lasts = 0

    def _advance(self, limit: int) -> int:
        if self._lasts == 0:
            cells, world = self.cells(), self.config.world
            if not cells.bounds:
                self._plane.load(cells)
                return limit
            clearance = world.clearance(cells.bounds) or 0
            if world.has_walls:  # the first cell past a wall does no harm until it is cropped
                depth = clearance + 1
            elif clearance >= (depth := min(limit, self._depth())):
                depth = clearance
            else:
                cells = bordered(cells, world, depth)
            self._plane.load(cells)
            self._lasts = depth
        self._plane.cancellation = self.cancellation
        made = self._plane.advance(min(limit, self._lasts))
        self._lasts -= made
        return made

    def record(self, limit: int) -> Sequence[int]:
        """Record on the plane while no copies are needed, and otherwise one generation a call."""
        if self._lasts == 0:
            cells = self.cells()
            self._lasts = (cells.bounds and self.config.world.clearance(cells.bounds)) or 0
            if self._lasts == 0:
                while not self.advance(1):
                    pass
                return [self.population()]
            self._plane.load(cells)
        populations = self._plane.record(min(limit, self._lasts))
        self._lasts -= len(populations)
        self._cells = None
        return populations

    def _depth(self) -> int:
        side = min(self.config.world.sides)
        # After a lap of exactly one side, ships are soonest seen to be back.
        return min(self._deepest, 4 * side) if self._deepest else side

    def _read(self) -> Cells:
        return self.config.world.clipped(self._plane.cells())

    def snapshot(self) -> Snapshot | None:
        return None if self._lasts else Snapshot.of(self.cells(), self.config.world)
