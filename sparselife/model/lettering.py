"""Words in live cells."""

import unicodedata
from functools import cache

from sparselife.errors import LifeError
from sparselife.model.cells import Cells
from sparselife.model.font import SHEETS
from sparselife.model.geometry import Cell
from sparselife.support.text import quoted

_GAP, _SPACE, _LINE = 1, 3, 11  # cells: between letters; a space's width; from one line to the next
# Word processors and phones put these in by themselves.
_PLAINER = str.maketrans("\u2018\u2019\u201c\u201d\u2013\u2014\u00a0\t", "''\"\"--  ")


def lettered(words: str) -> Cells:
    if not words.strip():
        raise LifeError("there are no words after `text:`; write text:HELLO")
    cells: list[Cell] = []
    lines = unicodedata.normalize("NFC", words).translate(_PLAINER).splitlines()
    for number, line in enumerate(lines):
        left = 0
        for character in line:
            rows = _shape(character)
            cells += (
                (left + x, _LINE * number + y)
                for y, row in enumerate(rows)
                for x, mark in enumerate(row)
                if mark == "#"
            )
            left += len(rows[0]) + _GAP
    return Cells.of(cells)


def _shape(character: str) -> tuple[str, ...]:
    if character not in _shapes():
        name = unicodedata.name(character, f"U+{ord(character):04X}").lower()
        raise LifeError(
            f"text: cannot write {quoted(character)} ({name}); "
            "it has the letters, digits and punctuation of ASCII"
        )
    return _shapes()[character]


@cache
def _shapes() -> dict[str, tuple[str, ...]]:
    shapes: dict[str, tuple[str, ...]] = {" ": ("." * _SPACE,)}
    for sheet in SHEETS.strip().split("\n\n"):
        characters, *rows = map(str.split, sheet.splitlines())
        shapes.update(zip(characters, zip(*rows, strict=True), strict=True))
    return shapes
