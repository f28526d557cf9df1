"""Grids of 0 and 1 (`.txt`), as spreadsheets, NumPy and other people's programs write them."""

import re
from collections.abc import Iterator

from sparselife.formats import limits
from sparselife.formats.facts import FileFacts
from sparselife.formats.lines import SIZING_NOTES, Line, rule_text
from sparselife.model.cells import bitmap
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.model.world import DEFAULT_WORLD, PLANE, Edges, World
from sparselife.support import numerals
from sparselife.support.text import counted, quoted

HEADER = re.compile(
    r"\s*#\s*rule\s*=\s*(\S+)\s+pos\s*=\s*([^\s,]+),(\S+)\s+gen\s*=\s*([^\s,;]+)"
    r"\s*(sparselife [a-z: ]*[a-z])?[\s,;]*",
    re.I,
)
DOLLAR_ROW = re.compile(r"\s*[012]\s*\$[012$\s]*")
SYMBOLS = "01 \t,;|[]\"'"

_DECIMALS = re.compile(r"(?<=[01])(\.0*(e\+?0+)?|e\+?0+)", re.I)
_EMPTY_FIELD = re.compile(r"(?:^|(?<=[,;\t])) *(?=[,;\t])")
_STRAY = re.compile(f"[^{re.escape(SYMBOLS)}]")
_NO_SEPARATORS = str.maketrans("", "", SYMBOLS[2:])


def is_spreadsheet_row(text: str) -> bool:
    """Even one with a bad cell in it, which must not be taken for a title or a comment."""
    fields = re.split("[,;\t]", text[:200].strip())
    return len(fields) > 2 and 2 * sum(field in ("0", "1") for field in fields) > len(fields)


def without_decimals(row: str) -> str:
    """`1.0` and `0.000e+00` as digits, with spaces so that the columns stay."""
    return (
        _DECIMALS.sub(lambda decimals: " " * len(decimals[0]), row) if row.strip(SYMBOLS) else row
    )


def read_header(header: re.Match[str], facts: FileFacts) -> None:
    facts.world, facts.is_exact = PLANE, True
    facts.set_rule(header[1])
    facts.corner = numerals.position(header[2]), numerals.position(header[3])
    facts.set_generation(header[4])
    if header[5]:
        facts.note("C", header[5])


def read(lines: list[Line], facts: FileFacts) -> PatternFile:
    # A spreadsheet's empty cell is dead. If zeros are spelled out, an empty row is skipped.
    has_zeros = any("0" in line.text for line in lines)
    rows = [(line, row) for line in lines if (row := _digits(line, has_zeros))]
    if has_zeros:
        _check_even(rows)
    cells = bitmap.from_stretches((0, y, bitmap.from_digits(r)) for y, (_, r) in enumerate(rows))
    if rows and facts.corner is None:
        facts.frame = Box.at(0, 0, max(len(row) for _, row in rows), len(rows))
    return facts.pattern(cells.shifted(*facts.corner or (0, 0)), facts.corner is not None)


def _digits(line: Line, has_zeros: bool) -> str:
    row = without_decimals(line.text)
    if stray := _STRAY.search(row):
        raise line.error(f"{quoted(stray[0])} is neither 0 nor 1", stray.start())
    if has_zeros and not row.translate(_NO_SEPARATORS):
        return ""
    has_fields = any(separator in row for separator in ",;\t")
    return (_EMPTY_FIELD.sub("0", row) if has_fields else row).translate(_NO_SEPARATORS)


def read_dollars(lines: list[Line], facts: FileFacts) -> PatternFile:
    """Each digit is followed by `$`, 2 is a cell that died, and the grid is a world with walls."""
    rows = []
    for line in lines:
        if stray := re.search(r"[^012$\s]|(?<=[012])[012]", line.text):
            raise line.error(f"expected 0, 1 or 2 and a `$`, not {quoted(stray[0])}", stray.start())
        if row := re.sub(r"[$\s]", "", line.text).replace("2", "0"):
            rows.append((line, row))
    _check_even(rows)
    facts.world = World.sized(len(rows[0][1]), len(rows), Edges.WALLS)
    x, y = facts.world.middle
    stretches = ((-x, i - y, bitmap.from_digits(row)) for i, (_, row) in enumerate(rows))
    return facts.pattern(bitmap.from_stretches(stretches), is_positioned=True)


def _check_even(rows: list[tuple[Line, str]]) -> None:
    for line, row in rows:
        if len(row) != len(rows[0][1]):
            cause = f"this row has {counted(len(row), 'cell')}, but the first has {len(rows[0][1])}"
            raise line.error(cause, len(line.text))


def write(pattern: PatternFile) -> Iterator[str]:
    """All of a bounded world, under one comment line; `numpy.loadtxt` reads it."""
    note = f" {SIZING_NOTES[pattern.sizing]}" if pattern.sizing in SIZING_NOTES else ""
    world = DEFAULT_WORLD if note else pattern.world or PLANE
    x, y = world.middle
    live = pattern.cells.bounds or Box(0, 0, 0, 0)
    box = world.spanning(live.shifted(x, y)).shifted(-x, -y)
    limits.check_area(pattern.cells, box, "a .txt grid")
    yield f"# rule={rule_text(pattern)} pos={box.left},{box.top} gen={pattern.generation}{note}\n"
    for row in bitmap.digit_rows(pattern.cells, box):
        yield " ".join(row) + "\n"
