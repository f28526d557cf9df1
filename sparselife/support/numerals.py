"""Numbers as people write them, refused before they can cost time or memory."""

import re

from sparselife.errors import LifeError
from sparselife.support.text import quoted

MAX_COUNT = 2**256
MAX_DIGITS = 100  # of a number in a file; no run of counts carries a cell this far
MAX_POSITION_DIGITS = 300  # of a position or a generation, which costs nothing however large

DECIMAL = re.compile(r"[-+]?([0-9]+([.,][0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]{1,2})?")
_GROUPED = r"[0-9]{1,3}(,[0-9]{3})+|[0-9]+(_[0-9]+)*"
_SCIENTIFIC = r"([0-9]+)(?:\.([0-9]+))?[eE]\+?([0-9]+)"
_POWER = r"([0-9]+)\^([0-9]+)"


def count(word: str) -> int:
    """Parse a whole number from 0 up: 1000, 1,000, 1_000, 1e9 or 2^64."""
    too_large = LifeError(f"{quoted(word)} is too large; the limit is 2^256")
    if len(word) > 2 * MAX_DIGITS and word[0].isdigit():
        raise too_large
    if (word.isascii() and word.isdigit()) or re.fullmatch(_GROUPED, word):
        factor, base, exponent = int(word.replace(",", "")), 1, 1
    elif match := re.fullmatch(_POWER, word):
        factor, base, exponent = 1, int(match[1]), int(match[2])
    elif match := re.fullmatch(_SCIENTIFIC, word):
        decimals = (match[2] or "").rstrip("0")
        factor, base, exponent = int(match[1] + decimals), 10, int(match[3]) - len(decimals)
        if exponent < 0:
            raise LifeError(f"{quoted(word)} is not a whole number")
    else:
        raise LifeError(f"{quoted(word)} is not a count; write one like 1000, 1e9 or 2^64")
    if base > 1 and exponent > MAX_COUNT.bit_length():
        raise too_large
    value: int = factor * base**exponent
    if value > MAX_COUNT:
        raise too_large
    return value


def positive(word: str) -> int:
    value = count(word)
    if value == 0:
        raise LifeError(f"{quoted(word)} is too small; the least is 1")
    return value


def coordinate(word: str) -> int:
    if not re.match(r"[-+]?[0-9]", word):
        raise LifeError(f"{quoted(word)} is not a whole number")
    return -count(word[1:]) if word[0] == "-" else count(word.removeprefix("+"))


def seconds(word: str) -> float:
    if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?|\.[0-9]+", word) or not float(word):
        raise LifeError(f"{quoted(word)} is not a number of seconds; write one like 30 or 0.5")
    return float(word)


def whole(decimal: str) -> int:
    """Parse a position as NumPy or a spreadsheet may write it: 3, 3.0 or 3.000e+00."""
    from fractions import Fraction

    if len(decimal) > MAX_DIGITS:
        return position(decimal)
    number = Fraction(decimal.replace(",", "."))
    if number.denominator != 1:
        raise LifeError(f"{quoted(decimal)} is not a whole number")
    return number.numerator


def position(digits: str) -> int:
    return integer(digits, MAX_POSITION_DIGITS)


def integer(digits: str, most: int = MAX_DIGITS) -> int:
    """Parse a number in a file: digits, perhaps after a sign."""
    if not re.fullmatch(r"[-+]?[0-9]+", digits):
        raise LifeError(f"{quoted(digits)} is not a whole number")
    if len(digits.lstrip("+-")) > most:
        raise LifeError(f"a number has {len(digits):,} digits; the limit is {most}")
    return int(digits)
