"""Catagolue's names for objects, such as `xq4_153`: a kind, a number, and the cells in strips."""

import re
from collections.abc import Mapping, Sequence

from sparselife.errors import LifeError
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import Rule
from sparselife.support.text import counted, quoted

CODE = re.compile(r"x([spq])([0-9]{1,20})_([0-9a-z]+)", re.I)

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5  # rows; a column of one is a digit from 0 to v, with the top cell worth 1
_GAPS = {"w": 2, "x": 3}
_LONGEST_GAP = 39  # `y` and a digit stand for 4 to 39 empty columns


def read(code: re.Match[str]) -> PatternFile:
    cells: list[Cell] = []
    x = top = 0
    for item in re.findall("y.?|.", code[3].lower()):
        if item == "z":
            x, top = 0, top + _STRIP
        elif item == "y":
            raise LifeError(f"the apgcode {quoted(code[0])} ends in a y, which needs a digit")
        elif item[0] == "y" or item in _GAPS:
            x += _GAPS.get(item) or 4 + _DIGITS.index(item[1])
        else:
            cells += [(x, top + y) for y in range(_STRIP) if _DIGITS.index(item) >> y & 1]
            x += 1
    if code[1].lower() == "s" and int(code[2]) != len(cells):
        has = counted(len(cells), "cell")
        raise LifeError(f"the apgcode {quoted(code[0])} spells {has}, not {int(code[2])}")
    return PatternFile(Cells.of(cells))


def code_of(phases: Sequence[Mapping[Cell, int]], moves: bool, rule: Rule) -> str:
    """Of all phases, in every orientation that the rule allows: the shortest, and then the first
    in ASCII order."""
    bodies = (_body(turn.each(phase)) for phase in phases for turn in rule.symmetries)
    body = min(bodies, key=lambda body: (len(body), body))
    if moves or len(phases) > 1:
        return f"x{'q' if moves else 'p'}{len(phases)}_{body}"
    return f"xs{len(phases[0])}_{body}"


def _body(cells: list[Cell]) -> str:
    box = Box.around(cells)
    strips = [[0] * box.width for _ in range(0, box.height, _STRIP)]
    for x, y in cells:
        strip, row = divmod(y - box.top, _STRIP)
        strips[strip][x - box.left] |= 1 << row
    text = "z".join("".join(_DIGITS[column] for column in strip).rstrip("0") for strip in strips)
    return re.sub(f"0{{2,{_LONGEST_GAP}}}", _gap, text)


def _gap(zeros: re.Match[str]) -> str:
    length = len(zeros[0])
    return "wx"[length - 2] if length < 4 else "y" + _DIGITS[length - 4]
