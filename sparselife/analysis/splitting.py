"""Telling apart the objects in one orbit: a bi-block is two blocks, but a pulsar is one object.

Cells that touch, in space or from one generation to the next, form an island. Islands that would
go wrong on their own are joined to those around the fault, until no fault is left. That may join
more than it must, so among a few islands every other way of joining them is tried too.

All phases are dealt with at once: a cell's history is a number with a bit for each phase in which
it lives. The last bit is the first phase again, moved if this is a ship.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache
from itertools import chain, pairwise, product

from sparselife.model.cells import Cells, block
from sparselife.model.geometry import Cell, Motion
from sparselife.model.rules import Rule

Histories = dict[Cell, int]
Group = frozenset[int]  # of islands, by their numbers
# Given an island, what stands for its group; or None, if that group is of no interest.
Grouping = Callable[[int], Hashable]

_FEW_ISLANDS = 10


def split(phases: list[Cells], motion: Motion, rule: Rule) -> list[Cells]:
    """Return the first phase in as many parts as can do without each other."""
    phases = [*phases, phases[0].shifted(motion.dx, motion.dy)]
    islands = list(_islands(_histories(phases), motion))
    if len(islands) == 1:
        return phases[:1]
    states, contacts = phases[0].states(), _Contacts(phases, islands, rule)
    groups = (part for group in contacts.joined() for part in contacts.divided(group))
    return [
        Cells.compact(
            {cell: states[cell] for n in group for cell, t in islands[n].items() if t & 1}
        )
        for group in groups
    ]


def _histories(phases: list[Cells]) -> Histories:
    """Return the history of each cell that ever lives."""
    histories: defaultdict[Cell, int] = defaultdict(int)
    for time, (before, after) in enumerate(pairwise(chain([set[Cell]()], map(set, phases)))):
        from_now_on = (1 << len(phases)) - (1 << time)
        for cell in before ^ after:
            histories[cell] ^= from_now_on
    return dict(histories)


def _islands(remaining: Histories, motion: Motion) -> Iterator[Histories]:
    """Take the islands out of the histories, one after another."""
    period, dx, dy = motion

    def take(cell: Cell, times: int) -> None:
        """Move these times of a cell to the island, with the rest of each life that they are in."""
        history = remaining[cell]
        times |= history & ~(history + times)  # the carry runs on to the end of each life
        while earlier := times >> 1 & history & ~times:
            times |= earlier
        remaining[cell] ^= times
        island[cell] = island.get(cell, 0) | times
        stack.append((cell, times))

    for start in sorted(remaining):
        while history := remaining[start]:
            island: Histories = {}
            stack: list[tuple[Cell, int]] = []
            take(start, history & -history)
            while stack:
                (x, y), times = stack.pop()
                near = times | times << 1 | times >> 1
                for cell in product((x - 1, x, x + 1), (y - 1, y, y + 1)):
                    if touching := remaining.get(cell, 0) & near:
                        take(cell, touching)
                if times & 1 and remaining[x + dx, y + dy] >> period:
                    take((x + dx, y + dy), 1 << period)
                if times >> period and remaining[x - dx, y - dy] & 1:
                    take((x - dx, y - dy), 1)
            yield island


class _Contacts:
    """The cells that more than one island reaches: only there can an island go wrong alone."""

    def __init__(self, phases: list[Cells], islands: list[Histories], rule: Rule) -> None:
        self._rule, self._count, self._steps = rule, len(islands), (1 << len(phases) - 1) - 1
        self._neighbourhood = list(rule.neighbourhood)
        self._states = cache(lambda time: phases[time].states())
        self._owners: defaultdict[Cell, list[tuple[int, int]]] = defaultdict(list)
        reached: defaultdict[Cell, dict[int, int]] = defaultdict(dict)
        for number, island in enumerate(islands):
            own: defaultdict[Cell, int] = defaultdict(int)
            for (x, y), times in island.items():
                self._owners[x, y].append((number, times))
                xs, ys = (range(at - rule.range, at + rule.range + 1) for at in (x, y))
                for cell in product(xs, ys):
                    own[cell] |= times
                own[x, y] |= times >> 1  # in a wide range, it may be born of others
            for cell, times in own.items():
                reached[cell][number] = times
        self._contacts = {cell: near for cell, near in reached.items() if len(near) > 1}
        self._cells_of: defaultdict[int, list[Cell]] = defaultdict(list)
        for cell, near in self._contacts.items():
            for number in near:
                self._cells_of[number].append(cell)

    def joined(self) -> list[Group]:
        """Return the groups once each has taken in all that lies around its faults."""
        members = {n: {n} for n in range(self._count)}
        cells = set(self._contacts)
        while cells:
            grouping, changed = {n: id(each) for n, each in members.items()}.get, set[int]()
            for cell in cells:
                for causes in self._faults(cell, grouping, lambda n: id(members[n])):
                    *small, large = sorted((members[n] for n in causes), key=len)
                    for each in small:
                        if not each <= large:
                            large |= each
                            members.update(dict.fromkeys(each, large))
                            changed |= each
            cells = {cell for n in changed for cell in self._cells_of[n]}
        return list(map(frozenset, {id(each): each for each in members.values()}.values()))

    def divided(self, group: Group) -> frozenset[Group]:
        """Return a faultless group in as many faultless parts as there can be."""

        if not 2 < len(group) <= _FEW_ISLANDS:
            return frozenset([group])

        @cache
        def finest(groups: frozenset[Group]) -> frozenset[Group]:
            for faulty in sorted(groups, key=min):
                if causes := first_fault(faulty):
                    others = groups - {faulty}
                    choices = sorted((each for each in others if each & causes), key=min)
                    joined = (finest(others - {each} | {faulty | each}) for each in choices)
                    return max(joined, key=len, default=frozenset())
            return groups

        @cache
        def first_fault(part: Group) -> set[int] | None:
            cells = sorted({cell for n in part for cell in self._cells_of[n]})
            faults = (
                self._faults(cell, lambda n: n in part or None, lambda n: n) for cell in cells
            )
            return next((causes for each in faults for causes in each), None)

        return finest(frozenset(frozenset([n]) for n in group))

    def _faults(self, cell: Cell, grouping: Grouping, known: Grouping) -> Iterator[set[int]]:
        """Yield the islands around a cell, each time that a group alone would get it wrong.

        Those that are `known` to belong together already are passed over.
        """
        near, once, twice = self._contacts[cell], 0, 0
        for times in near.values():
            once, twice = once | times, twice | once & times
        for time in block.positions(twice & self._steps):
            causes = {number for number, times in near.items() if times >> time & 1}
            if len({*map(known, causes)}) > 1 and self._goes_wrong(cell, time, causes, grouping):
                yield causes

    def _goes_wrong(self, cell: Cell, time: int, causes: set[int], grouping: Grouping) -> bool:
        rule, (x, y), owners = self._rule, cell, self._owners
        tallies = dict.fromkeys(map(grouping, causes), 0)
        for dx, dy, weight in self._neighbourhood:
            for number, times in owners.get((x + dx, y + dy), ()):
                if times >> time & 1:
                    signal = rule.signal(self._state((x + dx, y + dy), time))
                    tallies[grouping(number)] += weight * signal
        for group, tally in tallies.items():
            own = sum(times for number, times in owners.get(cell, ()) if grouping(number) == group)
            state = own >> time & 1 and self._state(cell, time)
            following = own >> time & 2 and self._state(cell, time + 1)
            if group is not None and rule.next_state(state, tally) != following:
                return True
        return False

    def _state(self, cell: Cell, time: int) -> int:
        """Return the state of a cell that is not dead."""
        return self._states(time)[cell] if self._rule.states > 2 else 1
