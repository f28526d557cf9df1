"""Whether a pattern reaches over the edge of a small torus, where its story leaves the plane's."""

from sparselife.errors.notices import CrossedEdge, Notice
from sparselife.errors.remedies import RemoveEdges
from sparselife.model.board import Board, Wrapping
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Rule

_LONGEST_WATCH = 20_000  # generations, for what neither leaves nor repeats

CROSSED = CrossedEdge("the pattern crossed the edge of the default torus", RemoveEdges())


def notices(board: Board, generations: int) -> list[Notice]:
    """The warning, if these next generations carry a pattern over an edge that nobody chose."""
    box = board.world.box
    is_watched = board.wrapping is Wrapping.WATCHED and generations > 0
    return (
        [CROSSED]
        if is_watched and box and _departs(board.cells, board.rule, box, generations)
        else []
    )


def _departs(cells: Cells, rule: Rule, box: Box, generations: int) -> bool:
    """Whether, within these generations, a torus of this box gives other cells than the plane."""
    if cells.bounds is None or box.covers(cells.bounds.grown(generations)):
        return False
    from sparselife.engines.circuits.circuit import step_rows
    from sparselife.model.cells import bitmap

    frame = box.grown(2)
    row = 8 * bitmap.row_bytes(frame.width)
    bits = int.from_bytes(bitmap.pack(cells, frame, row // 8), "little")
    west = sum(1 << row * y + 2 for y in range(2, box.height + 2))
    east, inside = west << box.width - 1, (west << box.width) - west
    seen: set[int] = set()
    while len(seen) < min(generations, _LONGEST_WATCH) and bits not in seen:
        seen.add(bits)
        wrapped = bits | (bits & west) << box.width | (bits & east) >> box.width
        wrapped |= wrapped << row * box.height | wrapped >> row * box.height
        bits = step_rows(rule, bits, row)
        if bits != step_rows(rule, wrapped, row) & inside:
            return True
    return False
