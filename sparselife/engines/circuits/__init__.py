"""Logic gates, which give a cell's next state from its 3×3 square, and what they work on.

Only `&`, `|` and `^` are used. They mean the same on Python's integers and on the vectors of the
kernels. An empty square stays empty, so nothing ever needs inverting.
"""

import operator
from collections.abc import Callable, Sequence
from functools import cached_property, reduce
from typing import Any, NamedTuple, Protocol

from sparselife.model.rules import SQUARE

Bits = Any  # one bit a cell: an integer, or a vector in a kernel
Sum = tuple[Bits, Bits]  # the ones and the twos of a count from 0 to 3
Operation = Callable[[Bits, Bits], Bits]

ALIVE = 4  # the first nine wires are the square's cells, and the next six its lines' sums
INPUTS = 15


class View(Protocol):
    """One plane of bits, as each cell sees it."""

    def cell(self, dx: int, dy: int) -> Bits: ...

    def sums(self) -> tuple[Bits, ...]:
        """Return the ones and the twos of each of the square's three rows, or else its columns."""


def add(a: Bits, b: Bits, c: Bits) -> Sum:
    """Return the sum of three bits, for every cell at once: a bit-sliced full adder."""
    partial = a ^ b
    return partial ^ c, a & b | partial & c


def without(a: Bits, b: Bits) -> Bits:
    return a ^ a & b  # inverting a Python integer is slow


class Gates:
    """A list of logic gates and their numbered wires. Those that the output ignores are not run."""

    def __init__(self) -> None:
        self.gates: list[tuple[Operation, int, int]] = []
        self.output = ALIVE
        ones, carried = self.sum_of(9, 11, 13)
        pairs, quads = self.sum_of(10, 12, 14)
        twos, carried = self.sum_of(pairs, carried)
        self.count = ones, twos, *self.sum_of(quads, carried)  # of all nine cells, lowest bit first

    def gate(self, operation: Operation, a: int, b: int) -> int:
        if (operation, a, b) not in self.gates:
            self.gates.append((operation, a, b))
        return INPUTS + self.gates.index((operation, a, b))

    def sum_of(self, a: int, b: int, c: int | None = None) -> tuple[int, int]:
        ones, twos = self.gate(operator.xor, a, b), self.gate(operator.and_, a, b)
        if c is None:
            return ones, twos
        ones, more = self.sum_of(ones, c)
        return ones, self.gate(operator.or_, twos, more)

    def needed(self) -> list[int]:
        wires = {self.output}
        for wire in range(self.output, INPUTS - 1, -1):
            if wire in wires:
                wires.update(self.gates[wire - INPUTS][1:])
        return sorted(wires)

    @cached_property
    def _program(self) -> tuple[list[int], bool, list[tuple[Operation, int, int, int]]]:
        """The cells to read, whether the sums are needed, and the gates to run.

        Each result takes the place of a wire that is done with, so that little is held.
        """
        needed = self.needed()
        steps = [(wire, *self.gates[wire - INPUTS]) for wire in needed if wire >= INPUTS]
        last_use = {used: wire for wire, _, *operands in steps for used in operands}
        place, free, program = {wire: wire for wire in range(INPUTS)}, list[int](), []
        for wire, operation, a, b in steps:
            free += {place[used] for used in (a, b) if last_use[used] == wire}
            place[wire] = free.pop() if free else max(place.values()) + 1
            program.append((operation, place[a], place[b], place[wire]))
        self._places, self._result = max(place.values()) + 1, place[self.output]
        return [w for w in needed if w < 9], any(9 <= w < INPUTS for w in needed), program

    def __call__(self, view: View) -> Bits:
        cells, needs_sums, program = self._program
        wires: list[Bits] = [None] * self._places
        for wire in cells:
            wires[wire] = view.cell(*SQUARE[wire][:2])
        if needs_sums:
            wires[9:INPUTS] = view.sums()
        for operation, a, b, result in program:
            wires[result] = operation(wires[a], wires[b])
        return wires[self._result]


Move = Callable[[Bits, int, int], Bits]  # gives each cell the bit of the one at this offset


class Moved(NamedTuple):
    """A plane whose neighbours are found by moving all of it."""

    bits: Bits
    move: Move

    def cell(self, dx: int, dy: int) -> Bits:
        return self.move(self.bits, dx, dy) if dx or dy else self.bits

    def sums(self) -> tuple[Bits, ...]:
        bits, move = self
        ones, twos = add(move(bits, 0, -1), bits, move(bits, 0, 1))
        return move(ones, -1, 0), move(twos, -1, 0), ones, twos, move(ones, 1, 0), move(twos, 1, 0)


class Lines(NamedTuple):
    """A plane as a kernel has it: each row is its west, middle and east cells, and their sum."""

    above: tuple[Bits, ...]
    level: tuple[Bits, ...]
    below: tuple[Bits, ...]

    def cell(self, dx: int, dy: int) -> Bits:
        return self[dy + 1][dx + 1]

    def sums(self) -> tuple[Bits, ...]:
        return self.above[3:] + self.level[3:] + self.below[3:]


def following(planes: Sequence[Bits], lives: Bits, states: int) -> list[Bits]:
    """Return the next planes under a rule whose cells die slowly, as in Generations.

    `lives` has the cells that would be alive next if no cell were dying.
    """
    alive, *ages = planes
    dying = reduce(operator.or_, ages)
    oldest = reduce(operator.and_, (age for bit, age in enumerate(ages) if states - 2 >> bit & 1))
    result, carry = [without(lives, dying)], dying | without(alive, lives)
    for age in ages:
        result.append(without(age ^ carry, oldest))
        carry &= age
    return result
