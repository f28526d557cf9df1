"""Patterns with no header to name their format, perhaps between a few lines of words."""

import re
from collections.abc import Callable
from itertools import filterfalse, islice

from sparselife.errors.remedies import NameLiveMarks
from sparselife.formats import (
    apgcode,
    grid,
    life105,
    life106,
    mark_grids,
    marks,
    plaintext,
    preambles,
    rle,
)
from sparselife.formats.facts import FileFacts
from sparselife.formats.lines import Line, split_tag
from sparselife.formats.prose import is_content, is_prose, with_warning_of
from sparselife.model.pattern_file import PatternFile

_BLOCK_CORNER = re.compile(r"^[ \t]*#P([ \t]+[-+]?[0-9]+){2}[ \t]*$", re.I | re.M)
_RLE_OF_STATES = re.compile(r"(?=.*[$!])[0-9.A-Xp-y$\s]+!?")
_SAMPLE = 200  # rows that decide the format
_FEW_MARKS = 5  # with more, lines of text are no grid at all
_TITLE_LINES = 2  # of words, beyond one for each row


def read(text: str, facts: FileFacts) -> PatternFile | None:
    """None if it is not a pattern at all."""
    rule_lines = {each.line for each in facts.stated if not each.is_mention}
    drawn = [
        Line(number, "" if number in rule_lines and is_content(Line(number, line)) else line)
        for number, line in enumerate(text.split("\n"), 1)
    ]
    drawn = preambles.without_preamble(drawn, facts)
    lines = [line._replace(text=line.text.rstrip()) for line in drawn]
    if pattern := _read_apgcode(lines, facts):
        return pattern
    sample = [each.text for each in lines[:_SAMPLE] if is_content(each)]
    if facts.rule_for_cells.states > 2 and _RLE_OF_STATES.fullmatch("".join(sample)):
        start = next(filter(is_content, lines)).number - 1
        return rle.read(text, None, facts, sum(len(each) + 1 for each in text.split("\n")[:start]))
    is_rle = facts.live is None and _is_rle(sample)
    if not is_rle and not _BLOCK_CORNER.search(text) and (found := mark_grids.find(drawn, facts)):
        rows, around = found
        around = [lines[line.number - 1] for line in around if line.text.strip()]
        for line in filterfalse(is_content, around):
            _read_comment(line, facts)
        return with_warning_of(list(filter(is_content, around)), marks.read(rows, facts))
    pattern = _read_usual(text, lines, facts)
    if pattern is None and (found := mark_grids.find(drawn, facts, _FEW_MARKS)) and found[0][2:]:
        return marks.read(found[0], facts)  # which refuses it, and names its marks
    return pattern


def _read_usual(text: str, lines: list[Line], facts: FileFacts) -> PatternFile | None:
    is_row = _row_test(lines)
    first = next(filter(is_row, lines), None)
    if first is None:
        return None
    last = next(filter(is_row, reversed(lines)))
    above, below = lines[: first.number - 1], lines[last.number :]
    words = list(filter(is_content, above + below))
    # Words between the rows are kept, to be refused by the reader: they could hide a row.
    inside = lines[first.number - 1 : last.number]
    rows = [line for line in inside if not line.text or is_content(line) or is_row(line)]
    sample = [line.text for line in rows[:_SAMPLE] if line.text]
    if len(words) > _TITLE_LINES + len(rows):
        return None

    if _is_rle(sample):
        start = sum(len(line) + 1 for line in text.split("\n", len(above))[:-1])
        return with_warning_of(list(filter(is_content, above)), rle.read(text, None, facts, start))
    if _BLOCK_CORNER.search(text):
        comments = [line for line in above if not is_content(line)]
        return with_warning_of(words, life105.read(comments + inside, facts))
    for line in lines:
        if line.text and not is_content(line) and not is_row(line):
            _read_comment(line, facts)
    reader = _reader_for(sample, facts)
    pattern = reader(rows, facts) if reader else None
    if pattern is None or (words and pattern.cells.population < 2):
        return None
    return with_warning_of(words, pattern)


def _read_apgcode(lines: list[Line], facts: FileFacts) -> PatternFile | None:
    content = list(islice(filter(is_content, lines), _TITLE_LINES + 2))
    for line in content if len(content) <= _TITLE_LINES + 1 else ():
        code = apgcode.CODE.fullmatch(line.text.strip())
        others = [other for other in content if other is not line]
        if code and all(map(is_prose, others)) and not any("_" in other.text for other in others):
            with line.error_context():
                return with_warning_of(
                    others, facts.pattern(apgcode.read(code, facts.rule_for_cells), False)
                )
    return None


def _row_test(lines: list[Line]) -> Callable[[Line], bool]:
    """`#` starts a comment, unless there is nothing else that could be a live cell."""
    data = (line for line in lines if is_content(line) and not is_prose(line))
    hash_lives = not any(line.text.strip(" \t._#") for line in islice(data, _SAMPLE))

    def is_row(line: Line) -> bool:
        if hash_lives and "#" in line.text and not line.text.strip(" \t._#"):
            return True
        return (is_content(line) and not is_prose(line)) or grid.is_spreadsheet_row(line.text)

    return is_row


def _is_rle(sample: list[str]) -> bool:
    body, bang, _ = "".join("".join(sample).split()).partition("!")
    if not sample or (grid.DOLLAR_ROW.fullmatch(sample[0]) and not re.search("[bo]", body, re.I)):
        return False
    is_even = len(sample) > 1 and len({len(row.strip()) for row in sample}) == 1
    if is_even and not bang and not re.search("b|[0-9][oA.]", body, re.I):  # rows that end in `$`
        return False
    is_plaintext = "." in body and "O" in body
    has_marks = (
        (bang and not is_plaintext) or "$" in body or re.search("[0-9][bo]", body[:1000], re.I)
    )
    return bool(has_marks and re.match(r"[0-9$]*([bo.Axyz]|\$$)", body, re.I))


def _reader_for(
    sample: list[str], facts: FileFacts
) -> Callable[[list[Line], FileFacts], PatternFile] | None:
    if grid.DOLLAR_ROW.fullmatch(sample[0]):
        return grid.read_dollars
    is_grid = not any(grid.without_decimals(row).strip(grid.SYMBOLS) for row in sample)
    if life106.ROW.fullmatch(sample[0]) and facts.corner is None:
        # Pairs of 0 and 1 could be either; but a list of cells would not repeat one.
        if not is_grid:
            return life106.read
        if len(set(sample)) == len(sample) and all(map(life106.ROW.fullmatch, sample)):
            facts.warn(
                "read as x y pairs, though it could be a grid two cells wide", NameLiveMarks()
            )
            return life106.read
    if grid.is_spreadsheet_row(sample[0]) or re.match(r"[\s,;|\[\"']*[01]", "".join(sample[:50])):
        return grid.read
    return plaintext.read if sample[0].strip()[0] in plaintext.LIVE + "._…" else None


def _read_comment(line: Line, facts: FileFacts) -> None:
    with line.error_context():
        if header := grid.HEADER.fullmatch(line.text):
            grid.read_header(header, facts)
        elif line.text.lstrip().startswith("!"):
            plaintext.read_comment(line.text, facts)
        else:
            life105.read_comment(*split_tag(line.text), facts)
