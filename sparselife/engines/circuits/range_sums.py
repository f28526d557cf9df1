"""A wide neighbourhood's tally for every cell at once, for Python's integers.

A number is here a list of planes, its lowest bit first. A row of n cells takes about log n sums.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import zip_longest

from sparselife.engines.circuits import Move, Moved, add, without
from sparselife.model.cells.block import positions
from sparselife.model.rules import Rectangle
from sparselife.model.rules.ranges import Counts, RangeRule, edges_of

Number = list[int]


def lives(rule: RangeRule, plane: Moved) -> int:
    alive, gains = plane.bits, _tally([each for each in rule.rectangles if each[1] > 0], plane)
    losses = _tally([(box, -weight) for box, weight in rule.rectangles if weight < 0], plane)
    tally, is_negative = _difference(gains, losses) if losses else (gains, 0)
    born, surviving = (_is_among(counts, tally, alive) for counts in (rule.birth, rule.survival))
    following = without(born, alive) | surviving & alive
    return int(without(following, is_negative) if losses else following)


def _tally(rectangles: Sequence[Rectangle], plane: Moved) -> Number:
    @lru_cache(1)
    def rows(width: int) -> Number:
        return _run([plane.bits], width, plane.move, 1, 0)

    total: Number = []
    for box, weight in sorted(rectangles, key=lambda each: each[0].width):
        inside = _run(rows(box.width), box.height, plane.move, 0, 1)
        placed = _moved(inside, plane.move, box.left, box.top)
        for bit in positions(weight):
            total = _sum(total, [0] * bit + placed)
    return total


def _run(number: Number, length: int, move: Move, dx: int, dy: int) -> Number:
    """Return the sum over so many cells in a line, from each cell on."""
    if length == 1:
        return number
    if length % 2:
        return _sum(number, _moved(_run(number, length - 1, move, dx, dy), move, dx, dy))
    half = _run(number, length // 2, move, dx, dy)
    return _sum(half, _moved(half, move, dx * length // 2, dy * length // 2))


def _moved(number: Number, move: Move, dx: int, dy: int) -> Number:
    return [move(plane, dx, dy) for plane in number]


def _sum(first: Number, second: Number) -> Number:
    total, carry = [], 0
    for a, b in zip_longest(first, second, fillvalue=0):
        bit, carry = add(a, b, carry)
        total.append(bit)
    return [*total, carry] if carry else total


def _difference(first: Number, second: Number) -> tuple[Number, int]:
    """Return the difference, and the cells where it is negative."""
    bits, borrow = [], 0
    for a, b in zip_longest(first, second, fillvalue=0):
        bits.append(a ^ b ^ borrow)
        borrow = without(b, a) | without(borrow, a ^ b)
    return bits, borrow


def _is_among(counts: Counts, number: Number, alive: int) -> int:
    found = 0
    for edge in edges_of(counts):
        found ^= _at_least(edge, number) if edge else alive  # no birth takes a count of 0
    return found


def _at_least(edge: int, number: Number) -> int:
    if edge >> len(number):
        return 0
    lowest = (edge & -edge).bit_length() - 1
    found = number[lowest]
    for bit, plane in enumerate(number[lowest + 1 :], lowest + 1):
        found = found & plane if edge >> bit & 1 else found | plane
    return found
