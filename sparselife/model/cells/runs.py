"""Long horizontal runs of live cells as a tree, at a cost that does not follow their length."""

from sparselife.model.cells import block
from sparselife.model.cells.cellset import EMPTY, Cells
from sparselife.model.cells.tree import CORNERS, Nodes, Square

Run = tuple[int, int, int]  # the first x, the x after the last, and y; none is negative


def from_runs(runs: list[Run]) -> Cells:
    if not runs:
        return EMPTY
    nodes, known = Nodes(), dict[tuple[int, tuple[Run, ...]], Square]()

    def square(level: int, inside: tuple[Run, ...]) -> Square:
        """Where runs pass right through, the two halves are the same, and are built only once."""
        if not inside:
            return 0
        if level == block.LEVEL:
            return sum((1 << end) - (1 << x) << y * block.SIDE for x, end, y in inside)
        if (level, inside) not in known:
            half = 1 << level - 1
            quarters = []
            for left, top in ((dx * half, dy * half) for dx, dy in CORNERS):
                part = [
                    (max(x - left, 0), min(end - left, half), y - top)
                    for x, end, y in inside
                    if top <= y < top + half and x < left + half and end > left
                ]
                quarters.append(square(level - 1, tuple(part)))
            known[level, inside] = nodes[tuple(quarters)]
        return known[level, inside]

    level = max(block.LEVEL, max(max(end, y) for _, end, y in runs).bit_length())
    return Cells(square(level, tuple(runs)), level)
