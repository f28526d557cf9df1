"""Patterns that lie across the joined edges of a world."""

from collections import defaultdict
from itertools import islice, pairwise, product

from sparselife.model.cells import Cells, block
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


def unwrapped(cells: Cells, world: World) -> Cells:
    """Return the cells in one piece: cut along the widest empty band, and joined at the edge."""
    if world.has_walls or world.edges is Edges.SPHERE or cells.block_count > _MOST_BLOCKS:
        return cells
    if (
        world.height
        and (last := _last_before_gap(cells, world.height, is_across=False)) is not None
    ):
        cells = _carried_down(cells, last, world.height, world.top_seam, world.width or 0)
    if world.width and (last := _last_before_gap(cells, world.width, is_across=True)) is not None:
        sideways = cells.transposed()
        cells = _carried_down(sideways, last, world.width, world.side_seam, world.height or 0)
        cells = cells.transposed()
    return cells


def _last_before_gap(cells: Cells, side: int, is_across: bool) -> int | None:
    """Return the row or column before the widest empty band, unless that is the one at the edge."""
    strips: defaultdict[int, int] = defaultdict(int)
    for column, row, bits in cells.blocks():
        strips[column if is_across else row] |= bits
    start = cells.left if is_across else cells.top
    mask, stride = (block.FIRST_COLUMN, 1) if is_across else (block.ROW, block.SIDE)
    lines = [
        start + block.SIDE * strip + line
        for strip, bits in sorted(strips.items())
        for line in range(block.SIDE)
        if bits & mask << stride * line
    ]
    gap, last = max(((b - a, a) for a, b in pairwise(lines)), default=(0, 0))
    return last if lines and 0 < lines[0] + side - lines[-1] < gap else None


def _carried_down(cells: Cells, last: int, height: int, seam: Seam, width: int) -> Cells:
    before = cells.cropped(cells.extent._replace(bottom=last))
    carried = before.mirrored() if seam.twisted else before
    whole = (cells - before) | carried.shifted(seam.carry(0, -1, width), height)
    return whole if whole.population == cells.population else cells
