"""Populations as a chart, or as a sparkline."""

from collections.abc import Sequence

from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.render.glyphs import BRAILLE, HALF, slot_codes
from sparselife.support.text import brief

_COLUMNS, _ROWS = 64, 14


def chart(generations: Sequence[int], populations: Sequence[int], unicode: bool) -> list[str]:
    """Each column spans all the values that fall in it, so no peak is lost between samples."""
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
