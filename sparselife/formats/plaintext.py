"""Plaintext (`.cells`): a row of dots and O's to a line, under comments that start with `!`."""

import re
from collections.abc import Iterator

from sparselife.formats import limits
from sparselife.formats.facts import FileFacts
from sparselife.formats.lines import Line, note_lines
from sparselife.model.cells import bitmap
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import quoted

LIVE, DEAD = "Oo*#Xx", "._ "
_AS_DIGITS = str.maketrans(LIVE + DEAD, "1" * len(LIVE) + "0" * len(DEAD))
_SPACED = re.compile(r"|\s*\S([ \t,;]\S)*")  # where dots are the dead cells, spaces cannot be
_STRAY = re.compile(f"[^{re.escape(LIVE + DEAD)}]")


def row_bits(line: Line) -> int:
    row = line.text.replace("…", "...")  # as a word processor rewrites three dots
    row = " " * (len(row) - len(row.lstrip())) + row.lstrip()  # an indent may be of tabs
    if stray := _STRAY.search(row):
        raise line.error(f"{quoted(stray[0])} is neither a live cell nor a dead one", stray.start())
    return bitmap.from_digits(row.translate(_AS_DIGITS))


def read(rows: list[Line], facts: FileFacts) -> PatternFile:
    """An empty line is an empty row."""
    if any("." in row.text or "_" in row.text for row in rows) and _are_spaced(rows):
        rows = [row._replace(text=row.text.strip()[::2]) for row in rows]
    indent = min(len(row.text) - len(row.text.lstrip()) for row in rows if row.text)
    facts.frame = Box(indent, 0, max(len(row.text) for row in rows) - 1, len(rows) - 1)
    stretches = ((0, y, bits) for y, row in enumerate(rows) if (bits := row_bits(row)))
    return facts.pattern(bitmap.from_stretches(stretches), is_positioned=False)


def _are_spaced(rows: list[Line]) -> bool:
    is_wide = any(len(row.text.strip()) > 1 for row in rows)
    return is_wide and all(_SPACED.fullmatch(row.text) for row in rows)


def read_comment(comment: str, facts: FileFacts) -> None:
    text = comment.lstrip()[1:]
    label, _, rest = text.partition(":")
    tag = {"name": "N", "author": "O"}.get(label.strip().lower(), "")
    facts.note(tag, rest if tag else text)


def write(pattern: PatternFile) -> Iterator[str]:
    box = pattern.cells.bounds or Box(0, 0, 0, 0)
    limits.check_area(pattern.cells, box, "plaintext")
    yield from note_lines(pattern.notes, "!Name: ", "!Author: ", "!") or ["!\n"]
    for row in bitmap.digit_rows(pattern.cells, box):
        yield row.replace("0", ".").replace("1", "O") + "\n"
