"""Lists of positions: bare pairs, perhaps under a size or a count; or columns that have names."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from sparselife.errors import LifeError
from sparselife.formats import lif
from sparselife.formats.facts import NAME_LIVE_MARKS, WORDS, FileFacts
from sparselife.formats.homemade.marks import Row, is_plainly_dead, plain
from sparselife.formats.homemade.surroundings import SETTINGS
from sparselife.formats.lines import Line
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.support.numerals import DECIMAL
from sparselife.support.text import quoted

X_NAMES, Y_NAMES = ("x", "col", "column", "c", "j"), ("y", "row", "r", "i")
STATE_NAMES = ("alive", "live", "state", "value", "is_alive", "isalive")
NAMES = X_NAMES + Y_NAMES + STATE_NAMES


def split(text: str) -> list[str]:
    """The fields of a line that has no empty ones."""
    separators = r"[\s;|\"']+" if ";" in text.strip("; ") else r"[\s,;|\"']+"  # as in 1,0;2,0
    return list(filter(None, re.split(separators, text)))


def is_pair(fields: Sequence[str]) -> bool:
    return len(fields) == 2 and all(map(DECIMAL.fullmatch, fields))


def are_listed(rows: Sequence[Sequence[str]]) -> bool:
    """Whether these rows are positions, rather than a grid. The first may be a size."""
    rows = list(dropwhile(lambda row: len(row) == 1 and row[0].isdigit(), rows))
    pairs = [tuple(map(plain, row)) for row in rows if is_pair(row)]
    is_bits = all(re.fullmatch("[01]{3,}", field) for row in rows[1:] for field in row)
    if 2 * len(pairs) <= len(rows) or (rows[1:] and is_bits and any(r[0][0] == "0" for r in rows)):
        return False
    numbers = {number for pair in pairs for number in pair}
    for some in (pairs, pairs[1:]):  # a list would not repeat a cell
        if len(set(some)) < len(some) and len({n for pair in some for n in pair}) <= 2:
            return False
    if numbers <= {"0", "1"} and all(len(row) > 1 for row in rows):
        cause = "this could be x y pairs, which a first line `x y` would say, or a grid"
        raise LifeError(cause, NAME_LIVE_MARKS)
    return not numbers <= {"0", "1"} or any(n not in ("0", "1") for row in rows for n in row)


def read(lines: list[Line], facts: FileFacts) -> PatternFile:
    start = 0
    while SETTINGS.fullmatch(lines[start].text) and not is_pair(split(lines[start].text)):
        start += 1
    given = [int(number) for line in lines[:start] for number in re.findall("[0-9]+", line.text)]
    first, *rest = lines[start:]
    if rest and rest[0].text.strip(" ,;") == str(len(rest) - 1):  # a count, under a size
        given.append(len(rest) - 1)
        rest = rest[1:]
    corner, *others = (lif.position_on(line, split(line.text)) for line in (first, *rest))
    may_be_size = len(given) < 2 and len(others) + 1 not in given
    if may_be_size and (len(others) in given or _is_size(corner, others)):
        if len(others) not in given:
            facts.warn(f"read {quoted(first.text.strip())} on line {first.number} as a size")
        given, corner = [*corner, *given], (others or [corner])[0]
    if given:
        facts.unread.add(WORDS)
        facts.frame = Box.at(0, 0, *given[:2]) if given[1:] else None
    return facts.pattern(Cells.of([corner, *others]), is_positioned=True)


def _is_size(first: Cell, others: list[Cell]) -> bool:
    """Whether it lies beyond all the others, and either apart from them or out of their order."""
    if len(others) < 3:
        return False
    box = Box.around(others)
    sides, reach = sorted(first), sorted((box.right, box.bottom))
    if min(box.left, box.top) < 0 or sides[0] < reach[0] or sides[1] < reach[1]:
        return False
    is_apart = not any(map(Box(*first, *first).grown(2).holds, others))
    is_in_order = others in (sorted(others), sorted(others, key=lambda cell: cell[::-1]))
    return is_apart or (is_in_order and first[0] > box.right and first[1] > box.bottom)


def has_both_axes(names: Sequence[str]) -> bool:
    return None not in (_at(names, X_NAMES), _at(names, Y_NAMES))


def _at(names: Sequence[str], wanted: Sequence[str]) -> int | None:
    return next((i for i, name in enumerate(names) if name.lower() in wanted), None)


def read_columns(names: Sequence[str], rows: list[Row], facts: FileFacts) -> PatternFile:
    x, y, state = (_at(names, wanted) for wanted in (X_NAMES, Y_NAMES, STATE_NAMES))
    states, count = {}, facts.find_rule().states
    for line, fields in rows:
        cell = lif.position_on(line, [fields[i] for i in (x, y) if i is not None and fields[i:]])
        mark = plain(fields[state]) if state is not None and fields[state:] else "1"
        if not is_plainly_dead(mark):
            states[cell] = int(mark) if mark.isdigit() and int(mark) < count else 1
    return facts.pattern(Cells.in_states(states), is_positioned=True)
