"""A plane of bits, as each of its cells sees it."""

from collections.abc import Callable
from typing import NamedTuple

from sparselife.engines.circuits.gates import Bits, add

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
