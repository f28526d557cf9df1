"""Whether a pattern reaches over the edge of a small torus, where its story leaves the plane's."""

from sparselife.errors.notices import CrossedEdge, Notice
from sparselife.errors.remedies import RemoveEdges
from sparselife.model.board import Board, Wrapping
from sparselife.model.geometry import Box

_LONGEST_WATCH = 20_000  # generations, for what neither leaves nor repeats

CROSSED = CrossedEdge("the pattern crossed the edge of the default torus", RemoveEdges())


def notices(board: Board, generations: int) -> list[Notice]:
    """The warning, if these next generations carry a pattern over an edge that nobody chose."""
    box = board.world.box
    is_watched = board.wrapping is Wrapping.WATCHED and generations > 0
    return [CROSSED] if is_watched and box and _departs(board.clocked(), box, generations) else []


def _departs(board: Board, box: Box, generations: int) -> bool:
    """Whether, within these generations, a torus of this box gives other cells than the plane."""
    cells, rule = board.cells, board.rule
    if cells.bounds is None or box.covers(cells.bounds.grown(generations * rule.range)):
        return False
    if rule.range > min(box.width, box.height):
        return True
    from sparselife.engines.circuits.circuit import step_rows
    from sparselife.engines.circuits.planes import planes_of
    from sparselife.model.cells import bitmap

    margin = 2 * rule.range
    frame = box.grown(margin)
    row = 8 * bitmap.row_bytes(frame.width)
    column = sum(1 << row * y + margin for y in range(margin, box.height + margin))
    west, inside = (column << rule.range) - column, (column << box.width) - column
    east, lap = west << box.width - rule.range, row * box.height

    def with_ghosts(bits: int) -> int:
        bits |= (bits & west) << box.width | (bits & east) >> box.width
        return bits | bits << lap | bits >> lap

    packed = (bitmap.pack(plane, frame, row // 8) for plane in planes_of(cells, rule))
    planes = tuple(int.from_bytes(each, "little") for each in packed)
    seen: set[tuple[int, ...]] = set()
    while len(seen) < min(generations, _LONGEST_WATCH) and planes not in seen:
        seen.add(planes)
        on_torus = step_rows(rule, list(map(with_ghosts, planes)), row)
        planes = tuple(step_rows(rule, planes, row))
        if planes != tuple(plane & inside for plane in on_torus):
            return True
    return False
