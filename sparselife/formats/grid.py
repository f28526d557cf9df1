"""The grids that we write, with their comments. `homemade` reads the rows.

A `.txt` file has rows such as `0 1 0`, under a line such as `# rule=B3/S23 pos=0,0 gen=0`. A
`.cells` file (plaintext) has rows such as `.O.`, under comments such as `!Name: Glider`.
"""

import re
from collections.abc import Iterator

from sparselife.formats import limits
from sparselife.formats.facts import ReadState, statements
from sparselife.formats.lines import SIZING_NOTES, Line, rule_text
from sparselife.model.board import PatternFile
from sparselife.model.cells import bitmap, bytemap
from sparselife.model.geometry import Box
from sparselife.model.rules import LIFE
from sparselife.model.world import DEFAULT_WORLD, PLANE
from sparselife.support import numerals

HEADER = re.compile(
    r"\s*#\s*rule\s*=\s*(\S+)\s+pos\s*=\s*([^\s,]+),(\S+)\s+gen\s*=\s*([^\s,;]+)"
    r"(?:\s+(sparselife [a-z: ]*[a-z]))?[\s,;]*",
    re.I,
)


def read_header(line: Line, header: re.Match[str], facts: ReadState) -> None:
    facts.world, facts.is_exact = PLANE, True
    facts.name_rule(header[1], line.error_context())
    with line.error_context():
        facts.corner = numerals.position(header[2]), numerals.position(header[3])
        facts.set_generation(header[4])
    if header[5]:
        facts.note("C", header[5])


def write_txt(pattern: PatternFile) -> Iterator[str]:
    """Yield a grid of numbers that `numpy.loadtxt` reads, with all of a bounded world."""
    note = f" {SIZING_NOTES[pattern.sizing]}" if pattern.sizing in SIZING_NOTES else ""
    world = DEFAULT_WORLD if note else pattern.world or PLANE
    x, y = world.middle
    live = pattern.cells.bounds or Box(0, 0, 0, 0)
    box = world.spanning(live.shifted(x, y)).shifted(-x, -y)
    limits.check_area(pattern.cells, box, "a .txt grid")
    yield f"# rule={rule_text(pattern)} pos={box.left},{box.top} gen={pattern.generation}{note}\n"
    if pattern.cells.planes:
        yield from (" ".join(map(str, row)) + "\n" for row in bytemap.rows(pattern.cells, box))
    else:
        yield from (" ".join(row) + "\n" for row in bitmap.digit_rows(pattern.cells, box))


def read_comments(lines: list[Line], facts: ReadState) -> None:
    """Read the `!` lines. Only the first `!Name:`, `!Author:` and `!Rule:` is that field."""
    tags = {"name": "N", "author": "O", "rule": "R"}
    for line in lines:
        text = line.text.lstrip()[1:]
        key, _, value = text.partition(":")
        tag = tags.pop(_key(text), "")
        if tag == "R" and key == "Rule" and len(value.split()) == 1:
            facts.name_rule(value.strip(), line.error_context())
        elif tag in ("N", "O"):
            facts.note(tag, value)
        elif text.strip() or lines[1:]:  # a lone `!` only says that this is plaintext
            facts.note("", text)


def _key(comment: str) -> str:
    key, colon, _ = comment.partition(":")
    return key.strip().lower() if colon else ""


def write_plaintext(pattern: PatternFile) -> Iterator[str]:
    """Yield a `.cells` file. An empty field is written if a comment could be taken for it."""
    box, rule = pattern.cells.bounds or Box(0, 0, 0, 0), pattern.rule or LIFE
    limits.check_area(pattern.cells, box, "plaintext")
    name, author, comments, *_ = pattern.notes
    keys, lines = set(map(_key, comments)), ["!" + " " * (c[:1] == "@") + c for c in comments]
    is_rule_like = "rule" in keys or any(statements("\n".join(lines)))
    fields = [
        f"!Name: {name}" * bool(name or "name" in keys),
        f"!Author: {author}" * bool(author or "author" in keys),
        f"!Rule: {rule}" * (rule != LIFE or is_rule_like),
    ]
    yield from (line.rstrip() + "\n" for line in [*filter(None, fields), *lines] or ["!"])
    for row in bitmap.digit_rows(pattern.cells, box):
        yield row.replace("0", ".").replace("1", "O") + "\n"
