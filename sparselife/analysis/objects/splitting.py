"""Telling the objects in a cluster apart: a bi-block is two blocks, but a pulsar is one object.

Cells that touch, in space or from one generation to the next, form an island. Islands are joined
only where one would go wrong without the other.
"""

from collections.abc import Iterator, Set
from functools import cache
from itertools import product

from sparselife.engines.tallies import States, next_states
from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE

Event = tuple[int, Cell]  # a live cell in one phase
Group = frozenset[Event]

_FEW_GROUPS = 10  # for which every way of joining them can be tried


def parts(phases: list[States], rule: Rule) -> list[States]:
    """The first phase, in as many parts as can do without each other. The last phase is the
    first one again, moved if this is a ship."""

    @cache
    def faults(group: Group) -> list[Event]:
        """Where the group, on its own, would give another next state."""
        own: list[dict[Cell, int]] = [{} for _ in phases]
        for time, cell in group:
            own[time][cell] = phases[time][cell]
        return [
            (time, cell)
            for time in range(len(phases) - 1)
            for cell, _ in sorted(
                next_states(own[time], rule, PLANE).items() ^ own[time + 1].items()
            )
        ]

    def groups_near(faults: list[Event], groups: Set[Group]) -> list[Group]:
        steps = list(product(range(-rule.range, rule.range + 1), repeat=2))
        near = {(time, (x + dx, y + dy)) for time, (x, y) in faults for dx, dy in steps}
        return sorted((group for group in groups if not near.isdisjoint(group)), key=min)

    @cache
    def finest(groups: frozenset[Group]) -> frozenset[Group]:
        while incomplete := min(filter(faults, groups), key=min, default=None):
            others = groups - {incomplete}
            if len(groups) <= _FEW_GROUPS:
                choices = groups_near(faults(incomplete)[:1], others)
                return max(
                    (finest(others - {one} | {incomplete | one}) for one in choices), key=len
                )
            joined = groups_near(faults(incomplete), others)
            groups = others.difference(joined) | {incomplete.union(*joined)}
        return groups

    islands = frozenset(_islands(phases))
    groups = sorted(finest(islands) if len(islands) > 1 else islands, key=min)
    return [{cell: phases[0][cell] for time, cell in group if time == 0} for group in groups]


def _islands(phases: list[States]) -> Iterator[Group]:
    period = len(phases) - 1
    (x0, y0), (x1, y1) = min(phases[0]), min(phases[period])
    remaining = {(time, cell) for time, phase in enumerate(phases) for cell in phase}
    steps = list(product((-1, 0, 1), repeat=3))
    while remaining:
        island = [remaining.pop()]
        for time, (x, y) in island:
            touching = [(time + dt, (x + dx, y + dy)) for dt, dx, dy in steps]
            # The last phase and the first are the same cells.
            touching.append((time - period, (x - x1 + x0, y - y1 + y0)))
            touching.append((time + period, (x + x1 - x0, y + y1 - y0)))
            island += remaining.intersection(touching)
            remaining.difference_update(touching)
        yield frozenset(island)
