"""Grids of any two marks or words, as people's own programs write them."""

import re
from collections.abc import Iterator
from itertools import chain

from sparselife.errors.remedies import NameLiveMarks
from sparselife.formats import grid, life106, marks, plaintext
from sparselife.formats.facts import FileFacts
from sparselife.formats.lines import Line
from sparselife.formats.marks import Row
from sparselife.formats.prose import is_content, is_prose
from sparselife.support.text import quoted

_BORDER = re.compile(r"\s*[+┌└╔╚][-─═=]+[+┐┘╗╝]\s*")
_SIDES, _ROW_ENDS = "|│║", "$;\\"
_DECORATIONS = str.maketrans(dict.fromkeys("[](){}\"'", " "))
_SAMPLE = 2000  # rows that show a grid to be of the usual marks, so that a large one stays quick


def find(
    lines: list[Line], facts: FileFacts, most_marks: int = 2
) -> tuple[list[Row], list[Line]] | None:
    """The rows, and the lines around them. None if it is no such grid, or one that `grid` or
    `plaintext` reads: they know more dialects, and can point at a slip."""
    first, last = _bounds(lines, facts.live)
    drawn = [line.text for line in lines[first:last]]
    if not drawn or (facts.live is None and (len(drawn) < 2 or _is_for_others(drawn[:_SAMPLE]))):
        return None
    for rows in _tokenised(_unframed([text.replace("\ufe0f", "") for text in drawn])):
        found = set(chain.from_iterable(rows))
        # Only dead cells are ever left off the end of a row.
        is_even = len(set(map(len, rows))) == 1 or any(map(marks.is_plainly_dead, found))
        is_grid = len(found) <= most_marks and is_even and max(map(len, rows), default=0) > 1
        if is_grid or (found and facts.live is not None):
            if found == {"1", " "} and facts.live is None:
                facts.warn('read as a grid with "1" live and each space dead', NameLiveMarks())
            for neighbour in lines[first - 1 : first] + lines[last : last + 1]:
                _check_is_no_row(neighbour, found - {" "}, len(rows[0]))
            return rows, lines[:first] + lines[last:]
    return None


def _check_is_no_row(line: Line, found: set[str], width: int) -> None:
    """A first or last row with a slip in it must not pass for a title."""
    for cells in (_words(line.text), list(line.text.strip())) if is_content(line) else ():
        strays = [cell for cell in cells if cell not in found]
        if strays and width <= len(cells) < 2 * width and 2 * (len(cells) - len(strays)) > width:
            raise line.error(
                f"{quoted(strays[0])} is neither of the grid's two marks", remedy=NameLiveMarks()
            )


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", text.translate(_DECORATIONS))


def _is_for_others(texts: list[str]) -> bool:
    rows = [text.strip() for text in texts if text.strip()]
    used, is_even = set("".join(rows)), len(set(map(len, texts))) == 1
    if all(map(life106.ROW.fullmatch, rows)) and used != {"1", " "}:
        return True
    if used <= {"1", " "}:  # the spaces are separators only if they all stand between two ones
        return len(set(map(str.rstrip, filter(str.strip, texts)))) == 1 and "  " not in rows[0]
    if used <= set(grid.SYMBOLS):
        return True
    is_plaintext = used <= set(plaintext.LIVE + plaintext.DEAD) and len(used - set("._ ")) <= 1
    # Only here are the spaces at the end of a row kept, and with them the grid's size.
    return is_plaintext and not (is_even and used.isdisjoint("._"))


def _tokenised(texts: list[str]) -> Iterator[list[Row]]:
    """Each way to cut the rows into cells, the likeliest first."""
    filled = [text for text in texts if text.strip()]
    is_indented = all(text.startswith("\t") and "\t" not in text.strip() for text in filled)
    for separator in ",;|" if is_indented else ",;|\t":
        if all(separator in text for text in filled):
            split = (
                text.translate(_DECORATIONS).split(separator) for text in texts if separator in text
            )
            rows: list[Row] = [[word.strip() for word in row] for row in split]
            if len(set(chain.from_iterable(rows))) > 2:  # so a blank is only the end of a row
                rows = [row[row[0] == "" : len(row) - (row[-1] == "")] for row in rows]
            yield rows
    words = [text.translate(_DECORATIONS).split() for text in filled]
    has_two_marks = len(set("".join(chain.from_iterable(words)))) > 1
    if has_two_marks and all(len(row) > 1 for row in words):
        yield list(words)
    if len(set("".join(filled)) - {" ", "\t"}) > 1:
        margin = min(len(text) - len(text.lstrip()) for text in filled)
        yield [text[margin:].rstrip() for text in filled]
    else:
        yield [text.replace("\t", " ") for text in texts]


def _bounds(lines: list[Line], live: str | None) -> tuple[int, int]:
    """Without the comments and the words above and below."""
    widths = {len(line.text) for line in lines if line.text}

    def is_outside(line: Line) -> bool:
        text = line.text.strip()
        if not text:  # unless it is a row of dead cells, as long as all the others
            return not (line.text and len(widths) == 1)
        if _BORDER.fullmatch(text) or (text[0] == "!" and "!" not in (live or "")):
            return True
        words = _words(text[:400])[:20]
        has_two_marks = len(set(text[:200]) - set(" \t,;|\ufe0f" + _ROW_ENDS + _SIDES)) <= 2
        is_repetitive = len(set(words)) < min(3, len(words))
        if has_two_marks or is_repetitive or (live and len(widths) == 1):
            return False
        stripped = line._replace(text=text)
        return not is_content(stripped) or is_prose(stripped)

    inside = (i for i, line in enumerate(lines) if not is_outside(line))
    first = next(inside, len(lines))
    ends = (i + 1 for i in range(len(lines) - 1, first - 1, -1) if not is_outside(lines[i]))
    return first, next(ends, first)


def _unframed(texts: list[str]) -> list[str]:
    """Without what starts or ends every row, and stands nowhere else."""
    rows = [text.strip() for text in texts]
    for side in _SIDES:
        if rows and all(row.count(side) == 2 and row[0] == row[-1] == side for row in rows):
            return [row[1:-1] for row in rows]
    for end in _ROW_ENDS:
        if rows and all(row.find(end) == len(row) - 1 for row in rows if row):
            return [text.rstrip().removesuffix(end) for text in texts]
    return texts
