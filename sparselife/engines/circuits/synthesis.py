"""Gates for any table of the 3×3 square.

Here each wire is its own truth table: an integer with a bit for each of the 512 squares. So whether
a wire, or a gate on two, does what is wanted can be seen at a glance.
"""

import operator

from sparselife.engines.circuits.gates import ALIVE, Gates, Operation, add, without
from sparselife.model.rules.rule import ALL_SQUARES, SQUARE, table_of

_CORNERS, _EDGES = (0, 2, 6, 8), (1, 3, 5, 7)


def design(table: int) -> Gates:
    """The smallest of a few tries, each of which splits the cases in another order."""
    return min((_Search(order).solve(table) for order in range(4)), key=lambda g: len(g.needed()))


class _Search:
    def __init__(self, order: int) -> None:
        self.gates = gates = Gates()
        edges, corners = self._count(_EDGES), self._count(_CORNERS)
        self.tables: list[int] = [table_of(bit.__and__) for _, _, bit in SQUARE]
        self.tables += [each for i in (0, 3, 6) for each in add(*self.tables[i : i + 3])]
        for operation, a, b in gates.gates:
            self.tables.append(operation(self.tables[a], self.tables[b]))
        cells = (*_EDGES, *_CORNERS)
        counts = [(*gates.count, ALIVE), (ALIVE, *edges, *corners), (*edges, ALIVE), (ALIVE,)][
            order
        ]
        self.splits = (*counts, *cells)
        # A line's sum may be a row's or a column's, so only the whole count is on offer.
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
        """A wire that is on for these squares and off for those. The others do not matter."""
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
