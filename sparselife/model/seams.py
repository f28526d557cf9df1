"""Patterns that lie across the joined edges of a world."""

from itertools import islice, pairwise, product

from sparselife.model.cells import Cells, bitmap
from sparselife.model.geometry import Box
from sparselife.model.world import Edges, Seam, World

_REACH = 3  # cells this close are taken for parts of one object
_MOST_CELLS = 50_000  # to look at along the edges
_MOST_BLOCKS = 1 << 20  # of a pattern that is searched for empty bands


def lies_across(cells: Cells, world: World, reach: int = _REACH) -> bool:
    """Whether cells on the two sides of a joined edge are within reach of each other."""
    if world.has_walls or not cells.bounds or world.covers(cells.bounds.grown((reach + 1) // 2)):
        return False
    interior = world.spanning(cells.bounds.grown(reach)).grown(-reach)
    near_edge = set(islice(cells - cells.cropped(interior), _MOST_CELLS))
    across, down = (min(reach, side or reach) for side in (world.width, world.height))
    offsets = list(product(range(-across, across + 1), range(-down, down + 1)))
    return any(
        not Box(x, y, x, y).grown(reach).holds(other)
        for x, y in near_edge
        for dx, dy in offsets
        if (other := world.wrap((x + dx, y + dy))) and other in near_edge
    )


def gathered(cells: Cells, world: World) -> Cells:
    """In one piece: cut along the widest empty band, and what came before it carried across."""
    if world.has_walls or world.edges is Edges.SPHERE or cells.block_count > _MOST_BLOCKS:
        return cells
    if world.height:
        cells = _gathered_downwards(cells, world.height, world.top_seam, world.width or 0)
    if world.width:
        turned = cells.transposed()
        cells = _gathered_downwards(turned, world.width, world.side_seam, world.height or 0)
        cells = cells.transposed()
    return cells


def _gathered_downwards(cells: Cells, height: int, seam: Seam, width: int) -> Cells:
    box = cells.bounds
    rows = sorted({y for _, y, _ in bitmap.stretches(cells)})
    gap, last = max(((b - a, a) for a, b in pairwise(rows)), default=(0, 0))
    if box is None or box.height > height or gap <= box.top + height - box.bottom:
        return cells
    before = cells.cropped(box._replace(bottom=last))
    carried = before.mirrored() if seam.twisted else before
    whole = (cells - before) | carried.shifted(seam.carry(0, -1, width), height)
    return whole if whole.population == cells.population else cells
