"""Life 1.05, with blocks of dots and stars at `#P x y`; and Life 1.06, with an x and a y a line.

People put either under the other's header, so one reader takes both.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from sparselife.formats import limits
from sparselife.formats.facts import ReadState
from sparselife.formats.lines import Line, pair, split_tag
from sparselife.model.board import PatternFile
from sparselife.model.cells import Cells, bitmap, bytemap
from sparselife.model.cells.bitmap import Stretch
from sparselife.model.geometry import Cell
from sparselife.model.rules import LIFE
from sparselife.support import numerals
from sparselife.support.text import quoted

_MOST_CELLS = 10_000_000  # what fits in the limit on a file's size
_SEPARATORS = str.maketrans(dict.fromkeys(",;|()[]\"'", " "))
_AS_DIGITS = str.maketrans("Oo*#Xx._ ", "111111000")


def read(lines: Iterable[Line], facts: ReadState) -> PatternFile:
    stretches: list[Stretch] = []
    listed = Cells.of(_listed_cells(lines, facts, stretches))
    cells = listed | bitmap.from_stretches(stretches)
    return facts.pattern(cells, is_positioned=bool(listed) or facts.corner is not None)


def _listed_cells(lines: Iterable[Line], facts: ReadState, drawn: list[Stretch]) -> Iterator[Cell]:
    """Yield the cells of the `x y` lines, and add the rows of blocks to `drawn`."""
    x = y = 0
    for line in lines:
        text = line.text.lstrip()
        if text.startswith("#"):
            tag, rest = split_tag(text)
            if tag.upper() == "P":
                with line.error_context():
                    facts.corner = pair(rest) if rest else facts.corner
                if rest and not facts.corner:
                    raise line.error(f"#P needs x and y, not {quoted(rest)}")
                x, y = facts.corner if rest and facts.corner else (0, 0)
            else:
                read_comment(line, facts)
        elif text[:1].isdigit() or re.search("[0-9]", text):
            yield position_on(line, text.translate(_SEPARATORS).split())
        elif row := text.strip(",;").replace("…", "..."):  # an empty row is a dot
            if stray := re.search("[^Oo*#Xx._ ]", row):
                cause = f"{quoted(stray[0])} is neither a live cell nor a dead one"
                raise line.error(cause, line.text.find(stray[0]))
            drawn.append((x, y, bitmap.from_digits(row.translate(_AS_DIGITS))))
            y += 1


def position_on(line: Line, fields: list[str]) -> Cell:
    """Return the x and the y that are a line's two fields."""
    try:
        x, y = fields
        if len(x) + len(y) < numerals.MAX_DIGITS:
            return int(x), int(y)
    except ValueError:
        pass
    if len(fields) != 2 or not all(map(numerals.DECIMAL.fullmatch, fields)):
        raise line.error(f"expected x and y, not {quoted(line.text.strip())}")
    with line.error_context():
        return numerals.whole(fields[0]), numerals.whole(fields[1])


def read_comment(line: Line, facts: ReadState) -> None:
    tag, text = split_tag(line.text)
    if tag.upper() == "R" or (tag.upper() == "N" and not text):
        facts.name_rule(text or LIFE.name, line.error_context())
    else:
        facts.note(tag, text)


def write(pattern: PatternFile) -> Iterator[str]:
    limits.check_listable(pattern.cells, "Life 1.06", _MOST_CELLS)
    yield "#Life 1.06\n"
    yield from coordinate_lines(pattern.cells)


def coordinate_lines(cells: Cells, with_states: bool = False) -> Iterator[str]:
    """Yield `x y` lines, row by row, many to a chunk."""
    lines = (
        _state_lines(cells)
        if with_states
        else (f"{x} {y}\n" for x, y in bitmap.in_reading_order(cells))
    )
    while chunk := "".join(islice(lines, 10_000)):
        yield chunk


def _state_lines(cells: Cells) -> Iterator[str]:
    for left, y, states in bytemap.stretches(cells):
        yield from (f"{x} {y} {state}\n" for x, state in enumerate(states, left) if state)
