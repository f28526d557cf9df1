"""Run-length encoding: the header and the comments. `rle_body` has the runs."""

import re
from collections.abc import Iterator

from sparselife import numerals
from sparselife.formats import limits, rle_body
from sparselife.formats.lines import Facts, Line, note_lines, numbered, pair, rule_text, split_tag
from sparselife.geometry import Box, Cell
from sparselife.pattern import Pattern
from sparselife.world import PLANE, World

HEADER = re.compile(
    r"^(?![ \t]*[#!])(?:.{0,200}?\W)??(?P<header>x[ \t]*=[ \t]*(?P<x>[-+]?[0-9]+)[\s,;]*"
    r"y[ \t]*=[ \t]*(?P<y>[-+]?[0-9]+))",
    re.I | re.M,
)
_FIELD_NAME = re.compile(r"[\s,;]*([a-z]+)[ \t]*=[ \t]*", re.I)
# A value runs to the next field, to a body on the same line, or to the line's end.
_FIELD_END = re.compile(
    r"[,; \t]{1,20}(?:[a-z]+[ \t]*=|[0-9bo.A-Hxyz]{0,99}[$!]|[0-9bo]*[bo]$|$)|$", re.I | re.M
)
_EXTENSION = re.compile(r"\s*#\s*CXRLE\b", re.I)


def read(text: str, header: re.Match[str] | None, start: int = 0) -> Pattern:
    """The pattern after a header; or, with none, the one whose body begins at `start`."""
    facts, size = Facts(), (0, 0)
    lines = list(numbered(text[: header.start() if header else start]))
    for line in lines:
        if line.text.lstrip().startswith("#"):
            with line.blamed():
                _read_comment(line.text, facts)
    if header:
        line = Line(len(lines) + 1, "")
        with line.blamed(header.start("header") - header.start()):
            size = numerals.integer(header["x"]), numerals.integer(header["y"])
        start = _read_fields(text, header.end(), header, line, facts)
        if _FIELD_NAME.match(text, header.start(), header.start("header")):  # fields before the x
            _read_fields(text[: header.start("header")], header.start(), header, line, facts)
        while text[start : start + 1] in (",", ";", " ", "\t"):
            start += 1

    cells = rle_body.read(text, start, facts)
    corner = facts.corner or _corner_in_grid(facts.world or PLANE, *size)
    return facts.pattern(cells.shifted(*corner), facts.corner is not None)


def _read_fields(text: str, start: int, header: re.Match[str], line: Line, facts: Facts) -> int:
    """Each `name = value` from `start` on; returns where they end."""
    while (name := _FIELD_NAME.match(text, start)) and (end := _FIELD_END.search(text, name.end())):
        start = end.start()
        if name[1].lower().startswith("rule"):
            with line.blamed(name.end() - header.start()):
                facts.set_rule(text[name.end() : start].strip("\"'"))
    return start


def _read_comment(comment: str, facts: Facts) -> None:
    tag, rest = split_tag(comment)
    if _EXTENSION.match(comment):
        facts.world = facts.world or PLANE
        if position := re.search(r"pos\s*=\s*([^\s,]*)\s*,\s*(\S*)", comment, re.I):
            facts.corner = numerals.integer(position[1]), numerals.integer(position[2])
        if generation := re.search(r"gen\s*=\s*(\S*)", comment, re.I):
            facts.set_generation(generation[1])
    elif tag.upper() in ("P", "R") and (corner := pair(rest)):
        facts.corner = facts.corner or corner
    elif tag == "r" or (tag == "R" and "/" in rest and " " not in rest):
        facts.set_rule(rest)
    else:
        facts.note(tag, rest)


def _corner_in_grid(world: World, width: int, height: int) -> Cell:
    """As in Golly: the header's box is centred if it fits, else put at the grid's top-left."""
    if width > 0 and height > 0 and world.has_room_for(Box.at(0, 0, width, height)):
        return -(width // 2), -(height // 2)
    return -world.middle[0], -world.middle[1]


def write(pattern: Pattern) -> Iterator[str]:
    limits.check_listable(pattern.cells, "RLE")
    box = pattern.cells.bounds or Box.at(0, 0, 0, 0)
    if pattern.is_positioned:  # Golly looks for this on the very first line only
        generation = f" Gen={pattern.generation}" if pattern.generation else ""
        yield f"#CXRLE Pos={box.left},{box.top}{generation}\n"
    yield from note_lines(pattern.notes, "#N ", "#O ", "#C ")
    yield f"x = {box.width}, y = {box.height}, rule = {rule_text(pattern)}\n"
    yield from rle_body.write(pattern.cells.moved_to(0, 0))
