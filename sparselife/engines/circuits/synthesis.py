"""Gates for a rule: by the count alone, for any table of the 3×3 square, or from a rule's tree."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import partial, reduce
from typing import NamedTuple

from sparselife.engines.circuits import ALIVE, INPUTS, Bits, Gates, Operation, View, add, without
from sparselife.model.rules import ALL_SQUARES, CENTRE, LIFE, SQUARE, table_of
from sparselife.model.rules.trees import Tree

Table = tuple[bool | None, ...]  # a truth table; None where the inputs cannot occur

_CORNERS, _EDGES = (0, 2, 6, 8), (1, 3, 5, 7)


class _Signal(NamedTuple):
    """A wire or its inverse, which is never really made."""

    wire: int | None  # None is a wire that is always off
    inverted: bool = False


def design_by_count(table: int) -> Gates | None:
    """Return gates that decide by the count, or None if the arrangement matters too.

    They follow a binary decision diagram over the count's bits, by Davio's expansion.
    """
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
    """Return fifteen gates for Life, where the decision diagram has eighteen.

    A random search found them, so they have no story to tell; a test tries them on every square.
    """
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


def design(table: int) -> Gates:
    """Return gates for any table: the best of a few tries, each with its own order of cases."""
    return min((_Search(order).solve(table) for order in range(4)), key=lambda g: len(g.needed()))


class _Search:
    """A search for gates, in which each wire is its own truth table.

    That is an integer with a bit for each of the 512 squares. So whether a wire, or a gate on two,
    does what is wanted can be seen at a glance.
    """

    def __init__(self, order: int) -> None:
        self.gates = gates = Gates()
        edges, corners = self._count(_EDGES), self._count(_CORNERS)
        self.tables: list[int] = [table_of(bit.__and__) for _, _, bit in SQUARE]
        self.tables += [each for i in (0, 3, 6) for each in add(*self.tables[i : i + 3])]
        for operation, a, b in gates.gates:
            self.tables.append(operation(self.tables[a], self.tables[b]))
        orders = [(*gates.count, ALIVE), (ALIVE, *edges, *corners), (*edges, ALIVE), (ALIVE,)]
        self.splits = (*orders[order], *_EDGES, *_CORNERS)
        # A line's sum may be a row's or a column's, so only the whole count may be used.
        self.usable = list(dict.fromkeys((*self.splits, *range(9), *gates.count)))

    def _count(self, four: tuple[int, ...]) -> tuple[int, ...]:
        ones, twos = self.gates.sum_of(*four[:3])
        ones, carried = self.gates.sum_of(ones, four[3])
        return ones, *self.gates.sum_of(twos, carried)

    def solve(self, table: int) -> Gates:
        self.gates.output = self._find(table, ALL_SQUARES ^ table)
        return self.gates

    def _gate(self, operation: Operation, a: int, b: int) -> int:
        wire = self.gates.gate(operation, a, b)
        if wire == len(self.tables):
            self.tables.append(operation(self.tables[a], self.tables[b]))
        if wire not in self.usable:
            self.usable.append(wire)
        return wire

    def _find(self, on: int, off: int) -> int:
        """Return a wire that is on for these squares and off for those. Others do not matter."""
        tables, care = self.tables, on | off
        by_effect: dict[int, int] = {tables[wire] & care: wire for wire in reversed(self.usable)}
        if on in by_effect:
            return by_effect[on]
        if not on:
            return self._gate(operator.xor, ALIVE, ALIVE)
        covers = [effect for effect in by_effect if effect & on == on]
        within = [effect for effect in by_effect if not effect & off]
        outside = [effect for effect in by_effect if not effect & on]
        for operation, firsts, seconds in (
            (operator.and_, covers, covers),
            (operator.or_, within, within),
            (without, covers, outside),
        ):
            for a, b in ((a, b) for a in firsts for b in seconds if operation(a, b) == on):
                return self._gate(operation, by_effect[a], by_effect[b])
        for effect in (effect for effect in by_effect if effect ^ on in by_effect):
            return self._gate(operator.xor, by_effect[effect], by_effect[effect ^ on])

        # A wire that settles many of the cases by itself leaves only the rest to find.
        options: list[tuple[Operation, int, int, int]]
        options = [(operator.and_, each, on, off & each) for each in covers]
        options += [(operator.or_, each, on & ~each, off) for each in within]
        options += [(without, each, on, off & ~each) for each in outside]
        if options:
            operation, effect, *rest = min(options, key=lambda o: (o[2] | o[3]).bit_count())
            if 3 * (rest[0] | rest[1]).bit_count() <= 2 * care.bit_count():
                return self._gate(operation, self._find(*rest), by_effect[effect])

        wire: int = next(each for each in self.splits if 0 != tables[each] & care != care)
        half = tables[wire]
        when_off = self._find(on & ~half, off & ~half)
        change = (on ^ tables[when_off]) & care & half
        changed = self._gate(operator.and_, wire, self._find(change, care & half ^ change))
        return self._gate(operator.xor, when_off, changed)


def wireworld(one_or_two: Gates, planes: Sequence[View]) -> list[Bits]:
    head, tail, wire = (plane.cell(0, 0) for plane in planes)
    sparks = wire & one_or_two(planes[0])
    return [sparks, head, tail | wire ^ sparks]


def down_tree(tree: Tree, planes: Sequence[View]) -> list[int]:
    """Return the next planes, by sending all cells down the rule's tree at once.

    Each node has a bit for every cell that reaches it. Only the nodes that are reached cost
    anything, so this is for Python's integers alone.
    """
    around = [[plane.cell(dx, dy) for plane in planes] for dx, dy in tree.cells]
    active = reduce(operator.or_, (plane for cell in around for plane in cell))
    reached = {tree.root: active}
    for cell in around:
        in_states, following = _by_state(cell, active), defaultdict[int, int](int)
        for node, cells in reached.items():
            entries = tree.nodes[node]
            if entries.count(entries[0]) == len(entries):
                following[entries[0]] |= cells
                continue
            for state, in_state in in_states:
                if both := cells & in_state:
                    following[entries[state]] |= both
        reached = following
    result = [reached.get(1, 0)]
    for bit in range(len(planes) - 1):
        with_bit = (cells for state, cells in reached.items() if state and state - 1 >> bit & 1)
        result.append(reduce(operator.or_, with_bit, 0))
    return result


def _by_state(planes: list[int], among: int) -> list[tuple[int, int]]:
    occupied = reduce(operator.or_, planes)
    found = [(1, occupied)]
    for bit, plane in enumerate(planes[1:]):
        higher = [(state + (1 << bit), cells & plane) for state, cells in found]
        lower = [(state, without(cells, plane)) for state, cells in found]
        found = [each for each in lower + higher if each[1]]
    return [(0, among ^ occupied), *found]
