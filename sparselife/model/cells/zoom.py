"""Cells as seen from afar, at a cost that follows the size of the view."""

from functools import cache

from sparselife.model.cells import Cells, block, tree
from sparselife.model.geometry import Box


def dots(cells: Cells, scale: int, view: Box) -> Cells:
    """The lit dots of a view, where dot (x, y) stands for the 2^scale cells a side from
    (x·2^scale, y·2^scale) and is lit if any of them lives.

    The dots are laid on the tree's own grid, so a cell may light the dot just before its own.
    """
    if scale == 0:
        return cells.cropped(view)

    @cache
    def shrunk(square: tree.Square, level: int) -> int:
        if level <= scale or not square:
            return bool(square)
        if isinstance(square, int):
            for _ in range(scale):
                square = block.halved(square)
            return square
        nw, ne, sw, se = square.quarters
        level -= 1
        half = 1 << level - scale
        north = shrunk(nw, level) | shrunk(ne, level) << half
        return north | (shrunk(sw, level) | shrunk(se, level) << half) << half * block.SIDE

    left, top = cells.left >> scale, cells.top >> scale
    level = min(cells.level, block.LEVEL + scale)
    within = Box(*(edge << scale for edge in view.shifted(-left, -top)))
    blocks = {
        (column, row): shrunk(square, level)
        for column, row, square in tree.parts(cells.root, cells.level, level, within)
    }
    return Cells.from_blocks(blocks, left, top).cropped(view)
