"""Catagolue's names for objects, such as `xq4_153`: a kind, a number, and the cells in strips."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

from sparselife.errors import LifeError
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Cell
from sparselife.model.rules.rule import Rule
from sparselife.support.text import counted, quoted

CODE = re.compile(r"x([spq])([0-9]{1,20})_([0-9a-z]+(?:_[0-9a-z]+){0,9})", re.I)

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
_STRIP = 5  # rows; a column of one is a digit from 0 to v, with the top cell worth 1
_GAPS = {"w": 2, "x": 3}
_LONGEST_GAP = 39  # `y` and a digit stand for 4 to 39 empty columns


def read(code: re.Match[str], rule: Rule) -> Cells:
    """A code in many states has several layers, which mean something only under its rule."""
    layers: Counter[Cell] = Counter()
    for index, body in enumerate(code[3].lower().split("_")):
        layers.update(dict.fromkeys(_layer(body, code[0]), 1 << index))
    state_of = {_layers_of(state, rule): state for state in range(1, rule.states)}
    if not set(layers.values()) <= state_of.keys():
        cause = f"the apgcode {quoted(code[0])} has states that {rule} lacks"
        raise LifeError(f"{cause}; choose its rule first")
    if code[1].lower() == "s" and int(code[2]) != len(layers):
        has = counted(len(layers), "cell")
        raise LifeError(f"the apgcode {quoted(code[0])} spells {has}, not {int(code[2])}")
    return Cells.in_states({cell: state_of[bits] for cell, bits in layers.items()})


def _layer(body: str, code: str) -> list[Cell]:
    cells: list[Cell] = []
    x = top = 0
    for item in re.findall("y.?|.", body):
        if item == "z":
            x, top = 0, top + _STRIP
        elif item == "y":
            raise LifeError(f"the apgcode {quoted(code)} ends in a y, which needs a digit")
        elif item[0] == "y" or item in _GAPS:
            x += _GAPS.get(item) or 4 + _DIGITS.index(item[1])
        else:
            cells += [(x, top + y) for y in range(_STRIP) if _DIGITS.index(item) >> y & 1]
            x += 1
    return cells


def _layers_of(state: int, rule: Rule) -> int:
    """A bit for each. A dying cell has the second, and in the rest the time that it has left."""
    return state if state == 1 or rule.is_table else 2 | rule.states - 1 - state << 2


def code_of(phases: Sequence[Mapping[Cell, int]], moves: bool, rule: Rule) -> str:
    """Of all phases, in every orientation that the rule allows: the shortest, and then the first
    in ASCII order."""
    bodies: list[str] = []
    for phase in phases:
        if rule.has_b0 and 2 in phase.values():  # an odd generation
            continue
        bits = [_layers_of(state, rule) for state in phase.values()]
        bodies += (_layered_body(turn.each(phase), bits) for turn in rule.symmetries)
    body = min(bodies, key=lambda body: (len(body), body))
    if moves or len(phases) > 1:
        return f"x{'q' if moves else 'p'}{len(phases)}_{body}"
    return f"xs{len(phases[0])}_{body}"


def _layered_body(cells: list[Cell], bits: list[int]) -> str:
    box, layers = Box.around(cells), range(max(bits).bit_length())
    return "_".join(_body(compress(cells, (n >> k & 1 for n in bits)), box) for k in layers)


def _body(cells: Iterable[Cell], box: Box) -> str:
    strips = [[0] * box.width for _ in range(0, box.height, _STRIP)]
    for x, y in cells:
        strip, row = divmod(y - box.top, _STRIP)
        strips[strip][x - box.left] |= 1 << row
    text = "z".join("".join(_DIGITS[column] for column in strip).rstrip("0") for strip in strips)
    return re.sub(f"0{{2,{_LONGEST_GAP}}}", _gap, text.rstrip("z")) or "0"


def _gap(zeros: re.Match[str]) -> str:
    length = len(zeros[0])
    return "wx"[length - 2] if length < 4 else "y" + _DIGITS[length - 4]
