"""What programs write above their cells: a size, a count, the names of the columns."""

import re
from itertools import islice

from sparselife.errors.notices import SkippedText
from sparselife.errors.remedies import NameLiveMarks
from sparselife.formats import life106, marks
from sparselife.formats.facts import FileFacts
from sparselife.formats.lines import Line
from sparselife.formats.prose import is_content, is_prose
from sparselife.model.geometry import Box, Cell
from sparselife.support.text import quoted

X_NAMES, Y_NAMES = ("x", "col", "column", "c", "j"), ("y", "row", "r", "i")
STATE_NAMES = ("alive", "live", "state", "value", "is_alive", "isalive")
WHOLE = r"[-+]?[0-9]+(\.0*)?"  # as NumPy and spreadsheets write it too

_NUMBERS = re.compile(r"\s*[1-9][0-9]{0,17}(?:(?:\s*[,;xX×]\s*|\s+)[1-9][0-9]{0,17}){0,2}[\s,;]*")
_MOST_LINES, _MOST_COLUMNS = 3, 6


def without_preamble(lines: list[Line], facts: FileFacts) -> list[Line]:
    """Such lines are left empty. A list under named columns becomes plain `x y` lines."""
    return _without_sizes(_without_columns(lines), facts)


def _fields(text: str) -> list[str]:
    fields = re.split(r"[,;\t|]", text) if re.search(r"[,;|]|\S\t+\S", text) else text.split()
    return [field.strip(" \"'()").lower() for field in fields]


def _are_counted(fields: list[str]) -> bool:
    return len(fields) > 2 and any(
        fields == list(map(str, range(first, first + len(fields)))) for first in (0, 1)
    )


def _without_columns(lines: list[Line]) -> list[Line]:
    filled = (i for i, line in enumerate(lines) if line.text.strip())
    is_above_cells = True
    for i in islice(filled, 20):
        names = _fields(lines[i].text[:10_000].strip(" ").lstrip("#"))
        x, y = (next((k for k, n in enumerate(names) if n in at), -1) for at in (X_NAMES, Y_NAMES))
        labels = [name for name in names if name]
        if (
            min(x, y) >= 0
            and len(labels) <= _MOST_COLUMNS
            and (pairs := _pairs(lines[i + 1 :], names, x, y))
        ):
            above = [each._replace(text="") if is_content(each) else each for each in lines[:i]]
            return [*above, lines[i]._replace(text=""), *pairs]
        is_lettered = len(set(labels)) == len(labels) > 2 and all(n[0].isalpha() for n in labels)
        is_header = is_above_cells and (_are_counted(labels) or is_lettered)
        if is_header and (rows := _rows(lines[i + 1 :], len(labels))):
            return [*lines[:i], lines[i]._replace(text=""), *rows]
        is_above_cells &= not is_content(lines[i]) or is_prose(lines[i])
    return lines


def _pairs(lines: list[Line], names: list[str], x: int, y: int) -> list[Line] | None:
    state = next((k for k, name in enumerate(names) if name in STATE_NAMES), None)
    pairs, faults, has_cells = [], [], False
    for line in lines:
        fields = _fields(line.text.strip(" "))
        if len(fields) == len(names) and any(fields) and not line.text.startswith("# "):
            if all(re.fullmatch(WHOLE, fields[k]) for k in (x, y)):
                is_dead = state is not None and marks.is_plainly_dead(fields[state])
                pair = " ".join(fields[k].partition(".")[0] for k in (x, y))
                line, has_cells = line._replace(text="" if is_dead else pair), True
            else:
                faults.append(line.error(f"expected x and y, not {quoted(line.text.strip())}"))
        pairs.append(line)
    if has_cells and faults:
        raise faults[0]
    return pairs if has_cells else None


def _rows(lines: list[Line], width: int) -> list[Line] | None:
    """If they are a grid that wide. A column that numbers them is left out."""
    rows = [_fields(line.text.rstrip(" ")) for line in lines if line.text.strip()]
    if {len(row) for row in rows} == {width} and len({f for row in rows for f in row}) <= 2:
        return lines
    if {len(row) for row in rows} <= {width, width + 1} and _are_counted([r[0] for r in rows]):
        label = re.compile(r"^\s*\"?[0-9]+\"?(\s*[,;|]|\t| +)")
        return [line._replace(text=label.sub("", line.text)) for line in lines]
    return None


def _without_sizes(lines: list[Line], facts: FileFacts) -> list[Line]:
    filled = [line for line in lines if line.text.strip()]
    start = next(
        (i for i, each in enumerate(filled) if is_content(each) and not _is_title(each)), 0
    )
    rest, count = filled[start:], 0
    while count < min(_MOST_LINES, len(rest) - 1) and _NUMBERS.fullmatch(rest[count].text):
        count += 1
    if count == 0:
        return lines
    cells = [line for line in rest[count:] if is_content(line) and not is_prose(line)]
    if cells and facts.live is None and all(life106.ROW.fullmatch(line.text) for line in cells):
        skipped, form = rest[: _above_pairs(rest[:count], cells, facts)], "x y pairs"
    else:
        skipped, form = rest[: _above_grid(rest, count)], "a grid"
    if not skipped:
        return lines
    texts = " and ".join(quoted(line.text.strip()) for line in skipped)
    cause = f"read {texts} on line {skipped[0].number} as a size or a count, and the rest as {form}"
    facts.warnings.append(SkippedText(cause, NameLiveMarks()))
    return [line._replace(text="") if line in skipped else line for line in lines]


def _is_title(line: Line) -> bool:
    return is_prose(line) and not _NUMBERS.fullmatch(line.text)


def _numbers(line: Line) -> list[int]:
    return [int(number) for number in re.findall(r"-?[0-9]{1,300}", line.text)]


def _above_pairs(heads: list[Line], body: list[Line], facts: FileFacts) -> int:
    """How many of the first lines are no cells."""
    count = max((i for i, h in enumerate(heads, 1) if not life106.ROW.fullmatch(h.text)), default=0)
    given = [number for line in heads[:count] for number in _numbers(line)]
    cells = [(x, y) for x, y in map(_numbers, heads[count:] + body)]
    is_one_too_many = len(cells) - 1 in given and len(cells) not in given
    if heads[count:] and len(given) < 2 and (is_one_too_many or _is_size(cells[0], cells[1:])):
        count, given = count + 1, [*cells[0], *given]
    if len(given) > 1:
        facts.frame = Box.at(0, 0, *given[:2])
    return count


def _is_size(first: Cell, others: list[Cell]) -> bool:
    """It lies beyond all the others, and either apart from them or out of their order."""
    box = Box.around(others)
    sides, reach = sorted(first), sorted((box.right, box.bottom))
    if len(others) < 3 or min(box.left, box.top) < 0 or sides[0] < reach[0] or sides[1] < reach[1]:
        return False
    is_apart = not any(map(Box(*first, *first).grown(2).holds, others))
    is_in_order = others in (sorted(others), sorted(others, key=lambda cell: cell[::-1]))
    return is_apart or (is_in_order and first[0] > box.right and first[1] > box.bottom)


def _above_grid(lines: list[Line], most: int) -> int:
    sample = lines[most:][:50]
    fields = _fields(sample[0].text)
    width = len(fields) if len(fields) > 1 else max(len(line.text.strip()) for line in sample)
    used = set("".join(line.text for line in sample)) | set(" ,;\t")
    if set("bo!") <= used or set("o$") <= used:  # in RLE, a count may stand on a line of its own
        return sum(len(_numbers(line)) > 1 for line in lines[:1])
    used |= set("01") if used & set("01") else set()

    def is_no_row(line: Line, height: int) -> bool:
        numbers, digits = _numbers(line), re.sub("[ ,;\t]", "", line.text)
        is_true_size = set(numbers) <= {width, height} - {1}
        cells = len(numbers) if len(fields) > 1 else len(digits)
        if set(digits) <= used:
            return cells != width and is_true_size
        return cells != width or is_true_size or not used & set("01")  # or it has a slip in it

    fitting = (
        n for n in range(most, 0, -1) if all(is_no_row(h, len(lines) - n) for h in lines[:n])
    )
    return next(fitting, 0)
