"""Life 1.06: the x and y of one live cell to a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from sparselife.formats import limits
from sparselife.formats.facts import FileFacts
from sparselife.formats.life105 import read_comment
from sparselife.formats.lines import Line, split_tag
from sparselife.model.cells import Cells, bitmap, bytemap
from sparselife.model.geometry import Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.support import numerals
from sparselife.support.text import quoted

ROW = re.compile(r'[\s("]*([-+]?[0-9]+)[\s,;"]+([-+]?[0-9]+)[\s)",;]*')
_MOST_CELLS = 10_000_000  # what fits in the limit on a file's size


def read(lines: Iterable[Line], facts: FileFacts) -> PatternFile:
    return facts.pattern(Cells.of(_cells(lines, facts)), is_positioned=True)


def _cells(lines: Iterable[Line], facts: FileFacts) -> Iterator[Cell]:
    for line in lines:
        match = ROW.fullmatch(line.text)
        if match and len(line.text) < numerals.MAX_DIGITS:
            yield int(match[1]), int(match[2])
            continue
        with line.error_context():
            if match:
                yield numerals.position(match[1]), numerals.position(match[2])
            elif line.text.lstrip().startswith("#"):
                read_comment(*split_tag(line.text), facts)
            elif line.text.strip(" \t,;"):
                raise line.error(f"expected x and y, not {quoted(line.text.strip())}")


def write(pattern: PatternFile) -> Iterator[str]:
    limits.check_listable(pattern.cells, "Life 1.06", _MOST_CELLS)
    yield "#Life 1.06\n"
    yield from coordinate_lines(pattern.cells)


def coordinate_lines(cells: Cells, with_states: bool = False) -> Iterator[str]:
    """`x y` lines, row by row, many to a chunk."""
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
