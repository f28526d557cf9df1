"""A rule as one function from planes of bits to their next generation.

This is the only description of a rule besides the tally's, for Python's integers and for kernels.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from sparselife.engines.circuits import counting, decay
from sparselife.engines.circuits.gates import Bits, Gates, View, add
from sparselife.model.rules.rule import LifeLike, Rule, SquareRule

Circuit = Callable[[Sequence[View]], Sequence[Bits]]
Move = Callable[[Bits, int, int], Bits]  # gives each cell the bit of the one at this offset


@lru_cache(64)
def gates_for(table: int) -> Gates:
    if gates := counting.design(table):
        return gates
    from sparselife.engines.circuits import synthesis

    return synthesis.design(table)


@lru_cache(64)
def circuit(rule: Rule) -> Circuit:
    if not isinstance(rule, SquareRule):
        return _other_circuit(rule)
    lives = gates_for(rule.table)
    if rule.states == 2:
        return lambda planes: (lives(planes[0]),)
    return lambda planes: decay.following(
        [plane.cell(0, 0) for plane in planes], lives(planes[0]), rule.states
    )


def _other_circuit(rule: Rule) -> Circuit:
    from sparselife.engines.circuits import for_tables
    from sparselife.model.rules.built_in import WireWorld
    from sparselife.model.rules.trees import TreeRule

    if isinstance(rule, WireWorld):
        return partial(for_tables.wireworld, gates_for(LifeLike({1, 2}, ()).table))
    assert isinstance(rule, TreeRule)
    return partial(for_tables.down_tree, rule.tree)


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


@lru_cache(64)
def along_rows(stride: int) -> Move:
    """For rows laid end to end in an integer. The outermost cells come out wrong."""

    def move(bits: int, dx: int, dy: int) -> int:
        distance = dx + dy * stride
        return bits >> distance if distance >= 0 else bits << -distance

    return move


def step_rows(rule: Rule, planes: Sequence[int], stride: int) -> Sequence[int]:
    move = along_rows(stride)
    return circuit(rule)([Moved(plane, move) for plane in planes])
