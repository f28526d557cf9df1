"""Larger than Life and HROT, as Golly, Kellie Evans and Catagolue write them."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from sparselife.errors import LifeError
from sparselife.model.geometry import Box
from sparselife.model.rules import BIT, CENTRE, MapRule, Rule, table_of
from sparselife.model.rules.notations.square import checked_states
from sparselife.model.rules.ranges import Counts, RangeRule, Shape, merged, rectangles_of
from sparselife.support.text import quoted

MAX_RANGE = 500

_N = "([0-9]{1,9})"
_LARGER = rf"R{_N},C{_N},M([01]),S{_N}(?:\.\.|-){_N},B{_N}(?:\.\.|-){_N}(?:,N(.+))?"
_HROT = rf"R{_N},C{_N},S([-.,0-9]*),B([-.,0-9]*?)(?:,N(.+))?"
_EVANS = ",".join([_N] * 5)
_CATAGOLUE = rf"(?:G{_N})?R{_N}B{_N}T{_N}S{_N}T{_N}"
_CATAGOLUE_HROT = rf"(?:G{_N})?R{_N}B([0-9A-F]+)S([0-9A-F]+)(Z?)"

_SHAPES: dict[str, Callable[[int, int, int], bool]] = {
    "M": lambda r, x, y: True,
    "N": lambda r, x, y: abs(x) + abs(y) <= r,
    "C": lambda r, x, y: x * x + y * y <= r * r + r,
    "2": lambda r, x, y: x * x + y * y <= r * r,
    "+": lambda r, x, y: x * y == 0,
    "X": lambda r, x, y: abs(x) == abs(y),
    "*": lambda r, x, y: x * y == 0 or abs(x) == abs(y),
    "#": lambda r, x, y: 1 in (abs(x), abs(y)),
    "B": lambda r, x, y: (x + y) % 2 == 1,
    "D": lambda r, x, y: (x + y) % 2 == 0,
    "H": lambda r, x, y: abs(x - y) <= r,
    "A": lambda r, x, y: x * y == 0 or x == y,
    "3": lambda r, x, y: (x * y == 0 and x + y < 0) or x == y >= 0,
}
_WEIGHTS = (*range(8), *range(0, -8, -1))  # of the digits 0 to F
_UNSUPPORTED = {"G": "Gaussian", "L": "triangular"}


def parse(spelling: str) -> Rule | None:
    """Parse a rule, in capitals; return None if it is in none of these notations.

    Larger than Life is R5,C0,M1,S34..58,B34..45,NM to Golly, 5,34,45,34,58 to Evans, and
    R5B34T45S34T58 to Catagolue. HROT is R2,C0,S3-6,9,B3-5 to Golly; Catagolue writes its counts as
    bits in hexadecimal, as in R2B00001CS00013C.
    """
    if match := re.fullmatch(_LARGER, spelling):
        reach, states, middle, *limits = map(int, match.groups()[:7])
        return _larger(reach, states, middle, limits, match[8] or "M")
    if match := re.fullmatch(_EVANS, spelling):
        reach, *limits = map(int, match.groups())
        return _larger(reach, 0, 1, limits[2:] + limits[:2], "M")
    if match := re.fullmatch(_CATAGOLUE, spelling):
        states, reach, *limits = map(int, match.groups("0"))
        return _larger(reach, states, 1, limits[2:] + limits[:2], "M")
    if match := re.fullmatch(_HROT, spelling):
        return _hrot(
            int(match[1]), int(match[2]), _listed(match[3]), _listed(match[4]), match[5] or "M"
        )
    if match := re.fullmatch(_CATAGOLUE_HROT, spelling):
        reach, survival = int(match[2]), 2 * int(match[4], 16) + bool(match[5])
        if len(match[3]) == len(match[4]) == reach * (reach + 1):
            return _hrot(
                reach, int(match[1] or 0), _bits(survival), _bits(2 * int(match[3], 16)), "M"
            )
    if re.match("R[0-9]+,", spelling):
        raise LifeError("it is neither like R5,C0,M1,S34..58,B34..45,NM nor like R2,C0,S3-6,9,B3-5")
    return None


def _listed(text: str) -> Counts:
    runs = [re.fullmatch(rf"{_N}(?:(?:-|\.\.){_N})?", item) for item in text.split(",") if item]
    if not all(runs):
        raise LifeError(f"{quoted(text)} is not a list of counts, such as 3-6,9")
    return merged(_run(int(run[1]), int(run[2] or run[1])) for run in runs if run)


def _run(least: int, most: int) -> tuple[int, int]:
    if least > most:
        raise LifeError(f"the counts from {least} to {most} run backwards")
    return least, most


def _bits(counts: int) -> Counts:
    return tuple((run.start(), run.end() - 1) for run in re.finditer("1+", f"{counts:b}"[::-1]))


def _larger(reach: int, states: int, middle: int, limits: list[int], shape: str) -> Rule:
    name = "R{},C{},M{},S{}..{},B{}..{},N{}".format(
        reach, states * (states > 2), middle, *limits, shape
    )
    survival, birth = (_run(*limits[:2]),), (_run(*limits[2:]),)
    return _rule(name, states, _shape(reach, shape, bool(middle)), birth, survival)


def _hrot(reach: int, states: int, survival: Counts, birth: Counts, shape: str) -> Rule:
    lists = (
        ",".join(f"{a}-{b}" if a < b else str(a) for a, b in each) for each in (survival, birth)
    )
    name = "R{},C{},S{},B{}".format(reach, states * (states > 2), *lists)
    name += f",N{shape}" * (shape != "M")
    return _rule(name, states, _shape(reach, shape, counts_middle=False), birth, survival)


def _rule(name: str, states: int, shape: Shape, birth: Counts, survival: Counts) -> Rule:
    neighbours = shape.highest - shape.centre_weight
    if (most := max((most for _, most in birth + survival), default=0)) > neighbours:
        raise LifeError(f"it counts {most:,} neighbours, but a cell has {neighbours:,}")
    survival = tuple((a + shape.centre_weight, b + shape.centre_weight) for a, b in survival)
    rule = RangeRule(name, checked_states(max(states, 2)), shape, birth, survival)
    if rule.range > 1:
        return rule

    def lives(square: int) -> bool:
        tally = sum(weight for dx, dy, weight in rule.neighbourhood if square & BIT[dx, dy])
        return rule.next_state(bool(square & CENTRE), tally) == 1

    return MapRule(name, table_of(lives), rule.states)  # which more engines take


@lru_cache(4)
def _shape(reach: int, code: str, counts_middle: bool) -> Shape:
    if not 1 <= reach <= MAX_RANGE:
        raise LifeError(f"a range is from 1 to {MAX_RANGE}, not {reach}")
    if code[0] in "@W":
        weight_at = _spelt_out(reach, code)
    elif code in _SHAPES:
        weight_at = partial(_SHAPES[code], reach)
    elif code in _UNSUPPORTED:
        raise LifeError(f"its neighbourhood is {_UNSUPPORTED[code]}, which is not supported")
    else:
        raise LifeError(f"{quoted(code)} is not one of the neighbourhoods {' '.join(_SHAPES)} @ W")
    own = int(weight_at(0, 0))
    if counts_middle and not own and code[0] != "W":
        return Shape(reach, [*rectangles_of(weight_at, reach), (Box(0, 0, 0, 0), 1)], 0)
    return Shape(
        reach, rectangles_of(weight_at, reach), 0 if counts_middle or code[0] == "W" else own
    )


def _spelt_out(reach: int, code: str) -> Callable[[int, int], int]:
    """Return the weights that a code spells out, as a function of (x, y).

    After @ comes a bit for each cell but the middle one (@5A is von Neumann's neighbourhood); after
    W, a hexadecimal digit for each cell (W010101010).
    """
    side, digits = 2 * reach + 1, code[1:]
    cells = side * side
    if code[0] == "W" and (len(digits) == 2 * cells or "," in digits):
        raise LifeError("it has weights of two digits, or for states, which are not supported")
    if code[-1] == "L":
        raise LifeError("its neighbourhood is triangular, which is not supported")
    digits, length = digits.removesuffix("H"), cells if code[0] == "W" else cells // 4
    if not re.fullmatch(f"[0-9A-F]{{{length}}}", digits):
        raise LifeError(f"at range {reach}, {code[0]} is followed by {length:,} hexadecimal digits")
    if code[0] == "@":
        bits = f"{int(digits, 16):0{cells - 1}b}"
        digits = f"{bits[: cells // 2]}0{bits[cells // 2 :]}"
    return lambda x, y: _WEIGHTS[int(digits[(y + reach) * side + x + reach], 16)]
