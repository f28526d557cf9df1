"""MCell's files (`.mcl`): lines with a keyword, as `#RULE 23/3` and, for cells, `#L .A$..A$3A`."""

import re
from collections.abc import Iterable

from sparselife.formats import rle_body
from sparselife.formats.facts import ReadState
from sparselife.formats.lines import Line
from sparselife.model.board import PatternFile
from sparselife.model.cells import Cells
from sparselife.model.world import Edges, World
from sparselife.support.text import quoted

_KEYWORD = re.compile(r"\s*#([A-Za-z]+)\b ?(.*)")
_GAMES = ("life", "generations", "larger than life")  # the rest spell their rules otherwise
_WIREWORLD = re.compile("1,(0,){12}(2,){9}0,(3,){9}0,3,1,1(,3){6}(,0)*")  # as MCell's own table


def read(lines: Iterable[Line], facts: ReadState) -> PatternFile:
    """Read the lines after `#MCell`."""
    body, fields = [], dict[str, tuple[Line, str]]()
    for line in lines:
        match = _KEYWORD.match(line.text)
        if not match and line.text.strip():
            raise line.error(f"expected a keyword such as #L, not {quoted(line.text.strip())}")
        keyword, text = (match[1].upper(), match[2]) if match else ("", "")
        if keyword == "L":
            body.append(line._replace(text=text.rjust(len(line.text))))
        elif keyword == "D":
            facts.note("C", text)
        elif keyword == "RULE" and fields.get(keyword, (line, ""))[1].endswith(","):
            fields[keyword] = line, fields[keyword][1] + text.strip()  # a long table goes on
        else:
            fields.setdefault(keyword, (line, text.strip()))
    _read_rule(fields, facts)
    facts.unread.add("MCell's settings")
    cells = _cells(body, facts)
    if "BOARD" in fields and facts.world is None:
        line, size = fields["BOARD"]
        edges = Edges.TORUS if fields.get("WRAP", (line, "0"))[1] != "0" else Edges.WALLS
        with line.error_context():
            facts.world = World.parse(size)._replace(edges=edges)
    if facts.world and (whole := facts.world.box) and (box := cells.bounds):
        x, y = facts.world.middle  # as Golly places it
        cells = cells.shifted(
            (whole.width - box.right) // 2 - x, (whole.height - box.bottom) // 2 - y
        )
    return facts.pattern(cells, is_positioned=False)


def _read_rule(fields: dict[str, tuple[Line, str]], facts: ReadState) -> None:
    """Read the rule from `#GOLLY` or `#RULE`, whichever comes first."""
    keyword = next((each for each in fields if each in ("GOLLY", "RULE")), "GAME")
    if keyword not in fields:
        return
    (line, text), game = fields[keyword], fields.get("GAME", (None, "Life"))[1]
    if keyword != "GOLLY" and (game.lower() == "wireworld" or _WIREWORLD.fullmatch(text)):
        keyword, text = "GOLLY", "WireWorld"
    if keyword != "GOLLY" and (game.lower() not in _GAMES or re.fullmatch("[0-9,]{20,}", text)):
        raise line.error(f"this is a rule of MCell's own ({quoted(game)}), which is not supported")
    if keyword != "GAME":
        facts.name_rule(text, line.error_context())


def _cells(body: list[Line], facts: ReadState) -> Cells:
    text = "\n".join(line.text for line in body)
    try:
        return rle_body.read_states(rle_body.without_spaces(text), facts.find_rule().states, True)
    except rle_body.Fault as fault:
        cause, index = rle_body.located(fault, text)
        line = body[text.count("\n", 0, index)]
        raise line.error(cause, index - text.rfind("\n", 0, index) - 1) from None
