"""Whether a pattern reaches over the edge of a small torus, where its story leaves the plane's."""

from sparselife.errors.notices import CrossedEdge, Notice
from sparselife.errors.remedies import RemoveEdges
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.rule import Rule

_LONGEST_WATCH = 20_000  # generations, for what neither leaves nor repeats

CROSSED = CrossedEdge("the pattern crossed the edge of the default torus", RemoveEdges())


def notices(board: Board, generations: int) -> list[Notice]:
    """The warning, if these next generations carry a pattern over an edge that nobody chose."""
    box = board.world.box
    is_watched = board.wrapping is Wrapping.WATCHED and generations > 0
    return (
        [CROSSED]
        if is_watched and box and _leaves(board.cells, board.rule, box, generations)
        else []
    )


def _leaves(cells: Cells, rule: Rule, box: Box, generations: int) -> bool:
    """Whether, on the plane, a cell would be born outside the box within these generations."""
    if cells.bounds is None or box.covers(cells.bounds.grown(generations)):
        return False
    from sparselife.engines.circuit import step_rows
    from sparselife.model.cells import bitmap

    frame = box.grown(2)
    stride = bitmap.row_bytes(frame.width)
    bits = int.from_bytes(bitmap.pack(cells, frame, stride), "little")
    inside = sum(((1 << box.width) - 1) << 8 * stride * (y + 2) + 2 for y in range(box.height))
    seen: set[int] = set()
    while len(seen) < min(generations, _LONGEST_WATCH) and bits not in seen:
        seen.add(bits)
        bits = step_rows(rule, bits, 8 * stride)
        if bits | inside != inside:
            return True
    return False
