"""A torus is a plane tiled with copies of itself."""

from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.world import World


def bordered(cells: Cells, world: World, depth: int) -> Cells:
    """With copies beyond each joined edge, as deep as this."""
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
