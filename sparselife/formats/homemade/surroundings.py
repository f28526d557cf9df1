"""What stands around the rows of a home-made file: comments, brackets, a title, a signature."""

import re
from collections.abc import Callable
from itertools import takewhile

from sparselife.formats import grid, lif
from sparselife.formats.facts import WORDS, ReadState
from sparselife.formats.homemade.marks import is_plainly_dead
from sparselife.formats.lines import Line
from sparselife.formats.wrappers import is_words

SAMPLE = 200  # rows that decide how all are read
# A size, a count or a date.
SETTINGS = re.compile(
    r"[\s,;]*\d{1,18}(?:(?:\s*(?:[-,;:.]|[xX×](?! ?0))\s*|\s+)\d{1,18}){0,2}[\s,;]*", re.A
)

_NO_BRACKETS = str.maketrans(dict.fromkeys("[](){}", " "))
_INNERMOST = re.compile(r"[\[({]([^\[\](){}]*)[\])}]")
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]{3,5}[!?]?[,;\t]\S*[0-9]")  # as in #REF!,0,1
_MOST_WORDS = 2  # lines, beyond two for each row


def is_filled(line: Line) -> bool:
    return bool(line.text.strip(" \t\v\f,;"))


def is_row(line: Line) -> bool:
    return is_filled(line) and not is_words(line.text)


def inside(lines: list[Line], holds_cells: Callable[[str], bool], facts: ReadState) -> list[Line]:
    """Return the lines without the words above and below; or none, if they are mostly words."""

    def is_outside(line: Line) -> bool:
        return not (is_row(line) or holds_cells(line.text))

    above, below = (list(takewhile(is_outside, each)) for each in (lines, reversed(lines)))
    rows, words = lines[len(above) : len(lines) - len(below)], sum(map(is_filled, above + below))
    if words:
        facts.unread.add(WORDS)
    return rows if words <= _MOST_WORDS + 2 * len(rows) else []


def without_comments(lines: list[Line], facts: ReadState) -> list[Line]:
    """Read the comments and return the rest. `#` and `!` start one, unless they are marks."""
    is_comment = _comment_test(lines, facts.live or "")
    comments = list(filter(is_comment, lines))
    grid.read_comments([line for line in comments if line.text.lstrip()[0] == "!"], facts)
    for line in comments:
        if header := grid.HEADER.fullmatch(line.text):
            grid.read_header(line, header, facts)
        elif line.text.lstrip()[0] == "#":
            lif.read_comment(line, facts)
        elif line.text.lstrip()[0] == "/":
            facts.note("", line.text.lstrip()[2:])
    return [line for line in lines if not is_comment(line)] if comments else lines


def _comment_test(lines: list[Line], live: str) -> Callable[[Line], bool]:
    def marks_in(text: str) -> set[str]:
        return set(text) - set(" \t,;|$\\\"'")

    plain = [line for line in lines[: 5 * SAMPLE] if is_row(line)]
    rows = [line for line in plain if line.is_content]
    used = set(live).union(*(marks_in(x.text) for x in rows if not SETTINGS.fullmatch(x.text)))
    # `#` may stand only at the start of rows, in a grid that would lack a second mark without it.
    hashed = [
        line for line in plain if not line.is_content and not re.search(r"!|[^\W_]", line.text)
    ]
    drawn = used.union(*(marks_in(line.text) for line in hashed))
    is_above_numbers = rows and hashed and not used and rows[-1].number > hashed[-1].number
    is_mixed = any(len(marks_in(line.text)) > 1 for line in hashed)
    if len(drawn) <= 2 and not is_above_numbers and (is_mixed or all(map(is_plainly_dead, used))):
        used = drawn

    def is_comment(line: Line) -> bool:
        text = line.text.lstrip()
        if text[:1] not in ("#", "!") or _SPREADSHEET_ERROR.match(text):
            return text[:3] == "// "
        own = marks_in(text)
        is_second_mark = text[0] == "#" and len(own) == 2 and own - {"#"} == used
        is_cells = text[0] in used and not any(map(str.isalnum, own - used))
        return is_words(text) or not (is_cells or is_second_mark)

    return is_comment


def unbracketed(lines: list[Line]) -> list[Line]:
    """Return the lines, with one for each innermost pair of brackets that holds several cells."""
    text = "\n".join(line.text for line in lines)
    if not any(bracket in text for bracket in "[({"):
        return lines
    text = re.sub(r"\[([^\[\]\n])\]", r"\1,", text)  # as in [x][ ][x]
    groups = [each for each in _INNERMOST.finditer(text) if _are_cells(each[1].strip()[:200])]
    if groups and sum(map(text.count, "[({")) > sum(map(text.count, "])}")):
        raise lines[-1].error("a bracket is never closed, so the file may be cut short")
    found: list[Line] = []
    index = end = 0  # of a line, and in the text
    for group in (*groups, None):
        between = text[end : group.start() if group else None]
        if group and end and re.search(r"[\])}][\s,;]*[\[({]", between):
            raise lines[index].error("these brackets hold several grids; only one can be read")
        for i, part in enumerate(between.translate(_NO_BRACKETS).split("\n"), index):
            if not groups or part.strip(" \t,;"):
                found.append(lines[i]._replace(text=part))
        index += between.count("\n")
        if group:
            rows = _rows_of(group[1]) if len(groups) == 1 else [group[1].replace("\n", " ")]
            found += (lines[index]._replace(text=row) for row in rows if row.strip())
            index, end = index + group[1].count("\n"), group.end()
    return found


def _are_cells(text: str) -> bool:
    return bool(re.search(r"[\s,;]", text)) and not is_words(text)


def _rows_of(flat: str) -> list[str]:
    """Return the rows in one pair of brackets: strings, or parts ended by `;` or a line end."""
    strings = [each[1] for each in re.findall(r"([\"'])(.*?)\1", flat)]
    return strings if strings and min(map(len, strings)) > 1 else re.split("[;\n]", flat)
