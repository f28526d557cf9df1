"""Gates for a rule in which only the count matters: a decision diagram over the count's bits."""

import operator
from functools import partial
from typing import NamedTuple

from sparselife.engines.circuits.gates import ALIVE, INPUTS, Gates
from sparselife.model.rules.rule import CENTRE, LIFE

Table = tuple[bool | None, ...]  # a truth table; None where the inputs cannot occur


class _Signal(NamedTuple):
    """A wire or its inverse, which is never really made."""

    wire: int | None  # None is a wire that is always off
    inverted: bool = False


def design(table: int) -> Gates | None:
    """None if the arrangement matters too."""
    if table == LIFE.table:
        return _life()
    outcomes: dict[tuple[int, bool], bool] = {}
    for square in range(512):
        lives = bool(table >> square & 1)
        if outcomes.setdefault((square.bit_count(), bool(square & CENTRE)), lives) != lives:
            return None
    gates = Gates()
    inputs = gates.count[0], ALIVE, *gates.count[1:]

    def differ(a: _Signal, b: _Signal) -> _Signal:
        if a.wire is None or b.wire is None:
            wire = b.wire if a.wire is None else a.wire
        else:
            wire = None if a.wire == b.wire else gates.gate(operator.xor, a.wire, b.wire)
        return _Signal(wire, a.inverted != b.inverted)

    def both(wire: int, signal: _Signal) -> _Signal:
        shared = None if signal.wire is None else gates.gate(operator.and_, wire, signal.wire)
        return differ(_Signal(wire), _Signal(shared)) if signal.inverted else _Signal(shared)

    def decide(rest: Table, index: int) -> _Signal:
        if len(set(rest) - {None}) < 2:
            return _Signal(None, True in rest)
        off, on = rest[0::2], rest[1::2]
        pairs = list(zip(off, on, strict=True))
        if all(a is None or b is None or a == b for a, b in pairs):
            return decide(tuple(b if a is None else a for a, b in pairs), index + 1)
        when_off, when_on = decide(off, index + 1), decide(on, index + 1)
        return differ(when_off, both(inputs[index], differ(when_off, when_on)))

    wanted = tuple(outcomes.get((i & 1 | i >> 2 << 1, bool(i & 2))) for i in range(32))
    output = decide(wanted, 0).wire
    gates.output = gates.gate(operator.xor, ALIVE, ALIVE) if output is None else output
    return gates


def _life() -> Gates:
    """Fifteen gates, where the diagram has eighteen. A random search found them, so they have no
    story to tell; a test tries them on every square."""
    gates = Gates()
    either, both, differ = (
        partial(gates.gate, op) for op in (operator.or_, operator.and_, operator.xor)
    )
    first_ones, first_twos, middle_ones, middle_twos, last_ones, last_twos = range(9, INPUTS)
    twos, later_ones = differ(first_twos, middle_twos), differ(middle_ones, last_ones)
    all_twos = differ(twos, last_twos)
    needed = differ(either(differ(twos, middle_ones), all_twos), both(first_twos, middle_twos))
    barring = differ(either(later_ones, differ(first_ones, middle_ones)), all_twos)
    is_odd_or_alive = either(differ(first_ones, later_ones), ALIVE)
    gates.output = both(differ(needed, both(needed, barring)), is_odd_or_alive)
    return gates
