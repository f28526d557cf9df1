"""Dots as characters: one, two or eight to a character, so that a dot is always about square."""

from typing import NamedTuple

from sparselife.model.cells import Cells, bitmap
from sparselife.model.geometry import Box

_AS_BYTES = bytes.maketrans(b"01", b"\0\1")


class GlyphPacking(NamedTuple):
    """How dots are packed into a slot, which is one row high and one or two characters wide."""

    across: int
    down: int
    characters: int
    bits: tuple[int, ...]  # of a slot's code, for its dots in reading order
    glyphs: tuple[str, ...]  # by code
    ascii_glyphs: tuple[str, ...]

    def text(self, codes: bytes, unicode: bool) -> str:
        return codes.decode("latin-1").translate(self.glyphs if unicode else self.ascii_glyphs)


WIDE = GlyphPacking(1, 1, 2, (0,), ("  ", "██"), ("  ", "##"))
HALF = GlyphPacking(1, 2, 1, (0, 1), tuple(" ▀▄█"), tuple(' "o8'))
BRAILLE = GlyphPacking(
    2,
    4,
    1,
    (0, 3, 1, 4, 2, 5, 6, 7),
    (" ", *(chr(0x2800 + code) for code in range(1, 256))),
    tuple(" .::**###"[code.bit_count()] for code in range(256)),
)


def slot_codes(dots: Cells, view: Box, packing: GlyphPacking) -> list[bytes]:
    """A byte for each slot of each row. The view is a whole number of slots."""
    slots = view.width // packing.across
    rows = [row.encode().translate(_AS_BYTES) for row in bitmap.digit_rows(dots, view)]
    lines = []
    for top in range(0, view.height, packing.down):
        # With one byte a dot, one shift and one `|` place a dot in every slot of the line.
        codes = 0
        for index, bit in enumerate(packing.bits):
            y, x = divmod(index, packing.across)
            codes |= int.from_bytes(rows[top + y][x :: packing.across], "little") << bit
        lines.append(codes.to_bytes(slots, "little"))
    return lines
