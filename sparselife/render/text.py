"""Boards and populations as lines of text."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sparselife.formats import limits, rle_body
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY, Cells, bitmap, bytemap, layered
from sparselife.model.cells.states import by_state, in_state
from sparselife.model.geometry import Box
from sparselife.render.camera import BRAILLE, HALF, WIDE, Camera, slot_codes
from sparselife.support.text import brief

_MOST_PLANES = 4  # that are told apart from afar: the highest, so that like states go together

# So that states can be told apart without colour: in UTF-8, and in ASCII.
_WIDE_SHAPES = (("  ", "██", "▞▞", "░░"), ("  ", "##", "++", "--"))
# The upper cell is empty, in state 1 or in another; and three times that for the lower one.
_HALF_SHAPES = (" ▀⠛▄█▙⣤▛⣿", " \"'o8i.!:")

_LESS_ONE, _PLUS_ONE = (bytes((n + change) % 256 for n in range(256)) for change in (-1, 1))

_SMALL_WIDTH, _SMALL_HEIGHT = 200, 100  # of a world that is shown whole
_FEW_BLOCKS = 64  # of a pattern that is pieced together across a seam
_MOST_SHOWN = 2048 * 2048

_COLUMNS, _ROWS = 64, 14  # of a chart


class Row(NamedTuple):
    text: str
    inks: bytes  # for each character, the state whose colour it has
    papers: bytes  # and that of its background


def state_rows(camera: Camera, cells: Cells, unicode: bool, has_shapes: bool) -> Iterator[Row]:
    dots, packing = state_dots(camera, cells), camera.packing
    rows = bytemap.rows(dots, camera.view)
    if packing == WIDE:
        yield from (_wide(row, unicode, has_shapes) for row in rows)
        return
    for line, codes in enumerate(slot_codes(dots, camera.view, packing)):
        group = rows[line * packing.down :][: packing.down]
        if packing == HALF and unicode and not has_shapes:
            yield _two_colours(codes, *group)
            continue
        parts = (
            r[x :: packing.across].translate(_LESS_ONE)
            for r in group
            for x in range(packing.across)
        )
        lowest = bytes(map(min, *parts)).translate(_PLUS_ONE)
        if packing == HALF and has_shapes:
            shapes = _HALF_SHAPES[not unicode]
            text = "".join(shapes[min(a, 2) + 3 * min(b, 2)] for a, b in zip(*group, strict=True))
        else:
            text = packing.text(codes, unicode)
        yield Row(text, lowest, bytes(len(lowest)))


def shape_of_state(state: int, unicode: bool, has_shapes: bool) -> str:
    """Return the two characters that show a state at the closest zoom."""
    shapes = _WIDE_SHAPES[not unicode]
    if not has_shapes or state < len(shapes):
        return shapes[state if has_shapes else bool(state)]
    return f"{state % 100:02}"


def _wide(states: bytes, unicode: bool, has_shapes: bool) -> Row:
    shapes = {state: shape_of_state(state, unicode, has_shapes) for state in set(states)}
    inks = bytearray(2 * len(states))
    inks[0::2] = inks[1::2] = states
    return Row(states.decode("latin-1").translate(shapes), bytes(inks), bytes(len(inks)))


def _two_colours(codes: bytes, upper: bytes, lower: bytes) -> Row:
    """Return a row of half-blocks. Where two cells differ, the lower is the background."""
    papers = bytes(b if a and a != b else 0 for a, b in zip(upper, lower, strict=True))
    shown = bytes(1 if paper else code for code, paper in zip(codes, papers, strict=True))
    inks = bytes(a or b for a, b in zip(upper, lower, strict=True))
    return Row(HALF.text(shown, True), inks, papers)


def state_dots(camera: Camera, cells: Cells) -> Cells:
    """Return the dots in sight, each in the lowest state of the cells under it."""
    if camera.scale == 0:
        return camera.dots(cells)
    cells = cells.cropped(Box(*(edge << camera.scale for edge in camera.view.grown(2))))
    kept = cells.planes[-_MOST_PLANES:]
    coarse = layered(cells.occupied, [*[EMPTY] * (len(cells.planes) - len(kept)), *kept])
    dots = EMPTY
    for state, part in reversed(by_state(coarse).items()):
        dots |= in_state(camera.dots(part), state)
    return dots


def exact(board: Board) -> list[str]:
    """Return the board in the plaintext format; or, for many states, in RLE's letters."""
    box = board.world.box
    if box is None or box.width > _SMALL_WIDTH or box.height > _SMALL_HEIGHT:
        box = board.cells.bounds
    if box is None:
        return []
    limits.check_area(board.cells, box, "`show`", _MOST_SHOWN)
    if board.rule.states > 2:
        return _in_letters(bytemap.rows(board.cells, box))
    return [row.replace("0", ".").replace("1", "O") for row in bitmap.digit_rows(board.cells, box)]


def _in_letters(rows: list[bytes]) -> list[str]:
    letters = rle_body.symbols()
    width = len(letters[max(map(max, rows))])
    return [
        row.decode("latin-1").translate([each.rjust(width) for each in letters]) for row in rows
    ]


def thumbnail(board: Board, columns: int, rows: int, unicode: bool) -> list[str]:
    """Return lines that show the live cells as closely as they fit, with no empty margin."""
    cells = board.cells
    if cells.block_count <= _FEW_BLOCKS and seams.lies_across(cells, board.world):
        cells = seams.unwrapped(cells, board.world)
    if cells.bounds is None:
        return []
    camera = Camera(columns, rows).fitted(cells.bounds)
    if cells.planes:
        lines = [row.text for row in state_rows(camera, cells, unicode, has_shapes=True)]
    else:
        lines = camera.lines(cells, unicode)
    used = [i for i, line in enumerate(lines) if line.strip()]
    if not used:
        return []
    indent = min(len(lines[i]) - len(lines[i].lstrip()) for i in used)
    return [line[indent:].rstrip() for line in lines[used[0] : used[-1] + 1]]


def chart(generations: Sequence[int], populations: Sequence[int], unicode: bool) -> list[str]:
    """Return the lines of a chart. A column spans all of its values, so no peak is lost."""
    packing = BRAILLE if unicode else HALF
    view = Box.at(0, 0, _COLUMNS * packing.across, _ROWS * packing.down)
    low, high = min(populations), max(populations)

    def height(population: int) -> int:
        return (high - population) * view.bottom // (high - low) if high > low else view.bottom

    dots, last = [], len(populations) - 1
    for x in range(view.width):
        part = populations[x * last // view.width : (x + 1) * last // view.width + 1]
        dots += [(x, y) for y in range(height(max(part)), height(min(part)) + 1)]

    labels = {0: high, _ROWS // 2: (high + low) // 2} if high - low > 1 else {0: high}
    labels = (labels if high > low else {}) | {_ROWS - 1: low}
    margin = len(brief(high))
    tick, axis, corner, base = "┤│└─" if unicode else "+|+-"
    lines = [
        (f"{brief(labels[row]):>{margin}} {tick}" if row in labels else f"{'':{margin}} {axis}")
        + packing.text(codes, unicode).rstrip()
        for row, codes in enumerate(slot_codes(Cells.of(dots), view, packing))
    ]
    first, final = brief(generations[0]), brief(generations[-1])
    return [
        *lines,
        f"{'':{margin}} {corner}{base * _COLUMNS}",
        f"{'':{margin}}  {first}{'generation':^{_COLUMNS - len(first) - len(final)}}{final}",
    ]


def sparkline(values: Sequence[int], unicode: bool) -> str:
    bars = "▁▂▃▄▅▆▇" if unicode else "_.-~^"
    low, spread = min(values), max(values) - min(values)
    return "".join(bars[(value - low) * (len(bars) - 1) // (spread or 1)] for value in values)
