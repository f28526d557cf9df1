"""The runs of cells in many states: `.` is 0, `A` to `X` are 1 to 24, and a prefix adds 24s."""

import re
from collections.abc import Iterator
from functools import cache

from sparselife.errors import LifeError
from sparselife.formats.rle_body import Fault, count_of, counted_cells, run_of
from sparselife.model.cells import Cells, bytemap

RLE_PREFIXES, MCELL_PREFIXES = "pqrstuvwxy", "abcdefghij"

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_LONG_GAP = 64  # dead cells, which are not spelt out
_REPEATS = re.compile(rb"(.)\1*", re.S)


@cache
def symbols(prefixes: str = RLE_PREFIXES) -> list[str]:
    """By state."""
    return [".", *(prefix + letter for prefix in ["", *prefixes] for letter in _LETTERS)][:256]


def read(runs: bytes, states: int, is_mcell: bool = False) -> Cells:
    """`runs` has no spaces. MCell takes a state that the rule lacks for 1."""
    return bytemap.from_stretches(_stretches(runs, states, is_mcell))


def _stretches(runs: bytes, states: int, is_mcell: bool) -> Iterator[bytemap.Stretch]:
    prefixes = MCELL_PREFIXES if is_mcell else RLE_PREFIXES
    state_of = {symbol.encode(): state for state, symbol in enumerate(symbols(prefixes))}
    state_of |= {} if is_mcell else {b"b": 0, b"o": 1}
    row, left, y, population = bytearray(), 0, 0, 0
    for item in re.finditer(f"([0-9]*)([{prefixes}][A-X]|[^0-9])".encode(), runs):
        digits, symbol = item.groups()
        try:
            count, state = count_of(digits) if digits else 1, state_of.get(symbol)
            population = counted_cells(population + count) if state else population
        except LifeError as error:
            raise Fault(error.cause, item.start()) from None
        if symbol == b"$" or (state == 0 and count > _LONG_GAP):
            yield left, y, bytes(row)
            left, y = (0, y + count) if symbol == b"$" else (left + len(row) + count, y)
            row.clear()
        elif state is None:
            raise Fault("SYMBOL is not a cell, a count, `$` or `!`", item.start(2))
        elif state < states or is_mcell:
            row += bytes([state if state < states else 1]) * count
        else:
            cause = f"{symbol.decode()} is state {state}, but the rule's last is {states - 1}"
            raise Fault(cause, item.start(2))
    yield left, y, bytes(row)


def write(cells: Cells) -> Iterator[str]:
    """The lines of a body whose corner is (0, 0). None breaks inside an item."""
    line = ""
    for item in _items(cells):
        if len(line) + len(item) > 70 and line:
            yield line + "\n"
            line = ""
        line += item
    yield line + "\n"


def _items(cells: Cells) -> Iterator[str]:
    x, y, by_state = 0, 0, symbols()
    for left, row, states in bytemap.stretches(cells):
        if row > y:
            yield run_of(row - y, "$")
            x, y = 0, row
        yield run_of(left - x, ".")
        yield from (run_of(len(run[0]), by_state[run[0][0]]) for run in _REPEATS.finditer(states))
        x = left + len(states)
    yield "!"
