"""Every distinct way in which two orbits can meet on the plane.

The first stays as it is. The second is taken in each orientation and phase, and at each offset.
Offsets that differ by a whole lap of their relative movement lie on one lane, and a lane has at
most one collision: the first generation whose successor is not that of the two apart.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import cache
from itertools import product
from math import lcm

from sparselife.analysis.objects.clusters import reach_of
from sparselife.analysis.objects.orbits import Orbit
from sparselife.engines.tallies import States, next_states
from sparselife.errors import LifeError
from sparselife.model.geometry import Cell
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE

_RUN_UP = 8  # generations before contact, at which a collision is given
_MOST_WORK = 200_000_000  # pairs of cells

Key = tuple[tuple[int, int, int], ...]


def encounters(first: Orbit, second: Orbit, watch: Callable[[float], None]) -> list[States]:
    """The cells shortly before each. `watch` is told of the share that is done."""
    if not (first.moves or second.moves):
        raise LifeError("neither of them moves, so they cannot collide")
    rule, lap, variants = first.rule, lcm(first.period, second.period), _variants(second)
    steps = list(product(range(-reach_of(rule), reach_of(rule) + 1), repeat=2))
    sizes = len(first.phases[0]) * len(steps) * len(second.phases[0])
    if sizes * lap * len(variants) > _MOST_WORK:
        raise LifeError("they are too large, or their periods too long, to try every collision")

    @cache
    def halo(time: int) -> set[Cell]:
        return {(x + dx, y + dy) for x, y in first.at(time) for dx, dy in steps}

    found: dict[Key, States] = {}
    for index, other in enumerate(variants):
        for lane, times in _lanes(first, other, lap, halo).items():
            watch(index / len(variants))
            contact = next((t for t in times if _interact(first, other, lane, t)), None)
            if contact is not None:
                start = min(contact - _RUN_UP, times[0] - 1)
                start -= start % 2 * rule.has_b0
                key = _least_form(_together(first, other, lane, contact), rule)
                found.setdefault(key, _together(first, other, lane, start))
    return list(found.values())


def _variants(orbit: Orbit) -> list[Orbit]:
    """One for each shape that it can have at generation 0."""
    rule, found = orbit.rule, dict[Key, Orbit]()
    stride = 2 if rule.has_b0 and rule.states > 2 else 1  # the background flashes for both at once
    for turn, start in product(rule.symmetries, range(0, orbit.period, stride)):
        later = map(orbit.at, range(start, start + orbit.period))
        phases: list[States] = list(map(turn.with_states, later))
        [(dx, dy)] = turn.each([(orbit.dx, orbit.dy)])
        found.setdefault(_form(phases[0]), Orbit(phases, dx, dy, rule))
    return list(found.values())


def _lanes(
    first: Orbit, second: Orbit, lap: int, halo: Callable[[int], set[Cell]]
) -> dict[Cell, list[int]]:
    """For each lane, by one of its offsets, the generations in which the two are within reach."""
    vx = second.dx * lap // second.period - first.dx * lap // first.period
    vy = second.dy * lap // second.period - first.dy * lap // first.period
    lanes = defaultdict(list)
    for time in range(lap) if vx or vy else ():
        for x, y in {(a - c, b - d) for c, d in second.at(time) for a, b in halo(time)}:
            laps = (x * vx + y * vy) // (vx * vx + vy * vy)
            lanes[x - laps * vx, y - laps * vy].append(time + laps * lap)
    return {lane: sorted(times) for lane, times in sorted(lanes.items())}


def _together(first: Orbit, second: Orbit, lane: Cell, time: int) -> States:
    return {**first.at(time), **second.at(time, *lane)}


def _interact(first: Orbit, second: Orbit, lane: Cell, time: int) -> bool:
    now, apart = (_together(first, second, lane, t) for t in (time, time + 1))
    return next_states(now, first.rule, PLANE) != apart


def _form(states: States) -> Key:
    """The same wherever the cells are."""
    left, top = min(states)
    return tuple(sorted((x - left, y - top, state) for (x, y), state in states.items()))


def _least_form(states: States, rule: Rule) -> Key:
    return min(_form(turn.with_states(states)) for turn in rule.symmetries)
