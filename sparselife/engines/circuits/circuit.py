"""A rule as logic gates, which step as many cells at once as their operands have bits.

Only `&`, `|` and `^` are used. They mean the same on Python's integers and on the vectors of the
native kernels, so this is the one description of a rule for every fast engine.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

from sparselife.model.rules.rule import Rule

Bits = Any  # one bit a cell: an integer, or a vector in a kernel
Sum = tuple[Bits, Bits]  # the ones and the twos of a count from 0 to 3
Gate = tuple[Callable[[Bits, Bits], Bits], int, int]  # an operation on two earlier wires
Table = tuple[bool | None, ...]  # a truth table; None where the inputs cannot occur

B = TypeVar("B")


def add(a: Bits, b: Bits, c: Bits) -> Sum:
    partial = a ^ b
    return partial ^ c, a & b | partial & c


@cache
def circuit(rule: Rule) -> Callable[[Sum, Sum, Sum, B], B]:
    """The next state of a cell, from the sums of the three lines of its 3×3 square and itself."""
    gates, output, needs_eights = _design(rule)

    def next_state(first: Sum, second: Sum, third: Sum, alive: Bits) -> Bits:
        ones, carried = add(first[0], second[0], third[0])
        pairs, quads = add(first[1], second[1], third[1])
        twos, carried = pairs ^ carried, pairs & carried
        wires = [ones, alive, twos, quads ^ carried, quads & carried if needs_eights else None]
        for operation, a, b in gates:
            wires.append(operation(wires[a], wires[b]))
        return wires[output]

    return next_state


_ALIVE, _EIGHTS, _INPUTS = 1, 4, 5


class _Signal(NamedTuple):
    """A wire or its inverse. Inverting a Python integer is slow, so that is never really done."""

    wire: int | None  # None is a wire that is always off
    inverted: bool = False


def _design(rule: Rule) -> tuple[list[Gate], int, bool]:
    """Gates for the rule, as a decision diagram over the inputs in the order of `wires` above."""
    gates: list[Gate] = []

    def gate(operation: Callable[[Bits, Bits], Bits], a: int, b: int) -> int:
        if (operation, a, b) not in gates:
            gates.append((operation, a, b))
        return _INPUTS + gates.index((operation, a, b))

    def differ(a: _Signal, b: _Signal) -> _Signal:
        if a.wire is None or b.wire is None:
            wire = b.wire if a.wire is None else a.wire
        else:
            wire = None if a.wire == b.wire else gate(operator.xor, a.wire, b.wire)
        return _Signal(wire, a.inverted != b.inverted)

    def both(wire: int, signal: _Signal) -> _Signal:
        shared = _Signal(None if signal.wire is None else gate(operator.and_, wire, signal.wire))
        return differ(_Signal(wire), shared) if signal.inverted else shared

    def decide(table: Table, wire: int) -> _Signal:
        if len(set(table) - {None}) < 2:
            return _Signal(None, True in table)
        off, on = table[0::2], table[1::2]
        pairs = list(zip(off, on, strict=True))
        if all(a is None or b is None or a == b for a, b in pairs):
            return decide(tuple(b if a is None else a for a, b in pairs), wire + 1)
        when_off, when_on = decide(off, wire + 1), decide(on, wire + 1)
        return differ(when_off, both(wire, differ(when_off, when_on)))

    def outcome(inputs: int) -> bool | None:
        alive = inputs >> _ALIVE & 1
        neighbours = (inputs & 1) + 2 * (inputs >> 2) - alive
        if not 0 <= neighbours <= 8:
            return None
        return neighbours in (rule.survival if alive else rule.birth)

    # With no B0, all inputs off give an output that is off: so it never comes out inverted.
    output = decide(tuple(map(outcome, range(1 << _INPUTS))), 0).wire
    if output is None:
        output = gate(operator.xor, _ALIVE, _ALIVE)
    return gates, output, any(_EIGHTS in used[1:] for used in gates)


def step_rows(rule: Rule, bits: int, stride: int) -> int:
    """One generation of rows laid end to end in an integer. The outermost cells come out wrong."""
    ones, twos = add(bits << 1, bits, bits >> 1)
    above, below = (ones << stride, twos << stride), (ones >> stride, twos >> stride)
    return circuit(rule)(above, (ones, twos), below, bits)
