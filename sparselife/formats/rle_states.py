"""The runs of cells in many states: `.` is 0, `A` to `X` are 1 to 24, and a prefix adds 24s."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from sparselife.errors import LifeError
from sparselife.formats.rle_body import Fault, count_of, counted_cells, run_of
from sparselife.model.cells import Cells, bytemap, layered
from sparselife.model.cells.bitmap import Run, from_runs

RLE_PREFIXES, MCELL_PREFIXES = "pqrstuvwxy", "abcdefghij"

_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWX"
_LONG_GAP, _LONG_RUN = 64, 255  # dead cells, and others, which are not spelt out
_REPEATS = re.compile(rb"(.)\1*", re.S)


@cache
def symbols(prefixes: str = RLE_PREFIXES) -> list[str]:
    """By state."""
    return [".", *(prefix + letter for prefix in ["", *prefixes] for letter in _LETTERS)][:256]


def read(runs: bytes, states: int, is_mcell: bool = False) -> Cells:
    """`runs` has no spaces. MCell takes a state that the rule lacks for 1."""
    long_runs: defaultdict[int, list[Run]] = defaultdict(list)  # by state
    cells = bytemap.from_stretches(_stretches(runs, states, is_mcell, long_runs))

    def plane(states: Iterable[int]) -> Cells:
        return from_runs([run for state in states for run in long_runs[state]])

    bits = range((max(long_runs, default=1) - 1).bit_length())
    planes = [plane(state for state in long_runs if state - 1 >> bit & 1) for bit in bits]
    return cells | layered(plane(long_runs), planes) if long_runs else cells


def _stretches(
    runs: bytes, states: int, is_mcell: bool, long_runs: defaultdict[int, list[Run]]
) -> Iterator[bytemap.Stretch]:
    """Runs that would take far more memory than their text go to `long_runs` instead."""
    prefixes = MCELL_PREFIXES if is_mcell else RLE_PREFIXES
    state_of = {symbol.encode(): state for state, symbol in enumerate(symbols(prefixes))}
    state_of |= {} if is_mcell else {b"b": 0, b"o": 1}
    row, left, y, population = bytearray(), 0, 0, 0
    for item in re.finditer(f"([0-9]*)([{prefixes}][A-X]|[^0-9]|$)".encode(), runs):
        digits, symbol = item.groups()
        if not symbol:
            break
        try:
            count, state = count_of(digits) if digits else 1, state_of.get(symbol)
            population = counted_cells(population + count) if state else population
        except LifeError as error:
            raise Fault(error.cause, item.start()) from None
        if state is None and symbol != b"$":
            raise Fault("SYMBOL is not a cell, a count, `$` or `!`", item.start(2))
        if state and state >= states:
            if not is_mcell:
                cause = f"{symbol.decode()} is state {state}, but the rule's last is {states - 1}"
                raise Fault(cause, item.start(2))
            state = 1
        if state is not None and count <= (_LONG_RUN if state else _LONG_GAP):
            row += bytes([state]) * count
            continue
        yield left, y, bytes(row)
        x = left + len(row)
        if state:
            long_runs[state].append((x, x + count, y))
        left, y = (0, y + count) if state is None else (x + count, y)
        row.clear()
    yield left, y, bytes(row)


def stretches(cells: Cells) -> Iterator[tuple[int, int, int, str]]:
    """As `rle_body.write` takes them."""
    by_state = symbols()
    for left, y, states in bytemap.stretches(cells):
        runs = (run_of(len(run[0]), by_state[run[0][0]]) for run in _REPEATS.finditer(states))
        yield left, left + len(states), y, "".join(runs)
