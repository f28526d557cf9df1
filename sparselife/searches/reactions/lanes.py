"""Every distinct way in which two objects can meet on the plane.

The first stays as it is. The second is taken in each orientation and phase, and at each offset.
Offsets that differ by a whole lap of their relative movement lie on one lane, and a lane has at
most one collision: the first generation whose successor is not that of the two apart.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache
from math import lcm
from typing import Any, NamedTuple

from sparselife import jit
from sparselife.analysis import limits
from sparselife.analysis.orbit import Object, Orbit
from sparselife.engines.tallies import next_states
from sparselife.errors import LifeError
from sparselife.formats.apgcode import least_body
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell, Motion
from sparselife.model.transform import IDENTITY, Transform
from sparselife.model.world import PLANE
from sparselife.searches.reactions import native, pair_kernel
from sparselife.searches.reactions.board import MARGIN, SIDE, Padded

_RUN_UP = 8  # generations before contact, at which a collision is given
_TALLY_SECONDS = 3e-6  # for each pair of cells that might meet

# Given the second's orbit, its lane and a time: if they touch then, a key to how.
Contact = Callable[[Orbit, Cell, int], Hashable]


class Encounter(NamedTuple):
    """The second object, on its way to the first."""

    second: Object  # as it would be at generation 0
    start: int  # a generation shortly before they touch


def encounters(
    first: Orbit, second: Orbit, watch: Callable[[float], None], are_alike_if_turned: bool = True
) -> Iterator[Encounter]:
    """Yield each. `watch` is told of the share that is done."""
    if not (first.motion.moves or second.motion.moves):
        raise LifeError("neither of them moves, so they cannot collide")
    rule, variants, seen = first.rule, second.variants(), set[Hashable]()
    lap = lcm(first.motion.period, second.motion.period)
    sizes = first.start.population * (4 * rule.range + 1) ** 2 * second.start.population
    if sizes * lap * len(variants) > limits.COLLISION_WORK:
        raise LifeError("they are too large, or their periods too long, to try every collision")
    variants = _unlike(variants, first, rule.symmetries if are_alike_if_turned else [IDENTITY])
    halos = [_halo(phase, 2 * rule.range) for phase in first.phases]
    seconds = sizes * lap * len(variants) * _TALLY_SECONDS
    contact = _by_kernel(first, second, seconds) or _by_tally(first)
    for index, other in enumerate(variants):
        watch(index / len(variants))
        for lane, times in _lanes(first.motion, halos, other):
            time, key = next(((t, key) for t in times if (key := contact(other, lane, t))), (0, 0))
            if key and not are_alike_if_turned:
                key = other.at(time).shifted(*lane), time % first.motion.period
            if key and key not in seen:
                seen.add(key)
                start = min(time - _RUN_UP, times[0] - 1)
                yield Encounter(Object(*lane, other.start, other), start - start % 2 * rule.has_b0)


def _unlike(variants: list[Orbit], first: Orbit, turns: Iterable[Transform]) -> list[Orbit]:
    """Return the variants, less those that the first would meet just as it does an earlier one."""
    period, start, shape = first.motion.period, first.start, shape_of(first.start)
    alike = [
        (turn, time)
        for time, phase in enumerate(first.phases)
        for turn in turns
        if phase.population == start.population and shape_of(phase, turn) == shape
    ]
    kept, covered = list[Orbit](), set[Hashable]()
    for each in variants:
        if shape_of(each.start) not in covered:
            kept.append(each)
            laps = range(0, lcm(period, each.motion.period), period)
            covered |= {shape_of(each.at(time + lap), turn) for turn, time in alike for lap in laps}
    return kept


def shape_of(cells: Cells, turn: Transform = IDENTITY) -> Hashable:
    """Return a key to a few cells, once they are turned, that is the same wherever they lie."""
    states = turn.with_states(cells.states())
    left, top = min(states)
    return frozenset([(x - left, y - top, state) for (x, y), state in states.items()])


def _by_tally(first: Orbit) -> Contact:
    states_of = cache(lambda orbit, time: orbit.at(time).states())

    def together(other: Orbit, lane: Cell, time: int) -> dict[Cell, int]:
        moved = {(x + lane[0], y + lane[1]): n for (x, y), n in states_of(other, time).items()}
        return {**states_of(first, time), **moved}

    def contact(other: Orbit, lane: Cell, time: int) -> str | None:
        now = together(other, lane, time)
        is_apart = next_states(now, first.rule, PLANE) == together(other, lane, time + 1)
        return None if is_apart else least_body(Cells.compact(now), first.rule)

    return contact


def _by_kernel(first: Orbit, second: Orbit, seconds: float) -> Contact | None:
    """Return the quick twin of `_by_tally`, if the second fits on either side of the first."""
    ours, theirs = (max(each.box.width, each.box.height) for each in (first, second))
    if not native.serves(first.rule) or ours + 2 * theirs > SIDE - 4 * MARGIN:
        return None
    if not jit.is_worth_starting(pair_kernel.__name__, first.rule, seconds):
        return None
    kernel = native.compiled(pair_kernel, first.rule)

    @cache
    def phase(orbit: Orbit, time: int) -> tuple[Any, int, int]:
        """Return it in the middle of the board, and how far that is from where it is."""
        period, dx, dy = orbit.motion
        if laps := time // period:
            rows, x, y = phase(orbit, time % period)
            return rows, x + laps * dx, y + laps * dy
        cells = orbit.at(time)
        centred = cells.centred_on(native.MIDDLE)
        x, y = cells.box.left - centred.box.left, cells.box.top - centred.box.top
        return Padded(*native.padded(centred)), x, y

    def contact(other: Orbit, lane: Cell, time: int) -> int:
        (ours, left, top), (theirs, x, y) = phase(first, time), phase(other, time)
        return int(kernel.contact(ours, theirs, x + lane[0] - left, y + lane[1] - top))

    return contact


def _halo(cells: Cells, reach: int) -> set[Cell]:
    """Return `Cells.dilated` as a set, which for a few cells is far quicker to make."""
    steps = range(-reach, reach + 1)
    wide = {(x + dx, y) for x, y in cells for dx in steps}
    return {(x, y + dy) for x, y in wide for dy in steps}


def _lanes(ours: Motion, halos: list[set[Cell]], other: Orbit) -> list[tuple[Cell, list[int]]]:
    """Return each lane, by one of its offsets, with the times at which the two are within reach."""
    theirs, lanes = other.motion, defaultdict(list)
    lap = lcm(ours.period, theirs.period)
    vx = theirs.dx * lap // theirs.period - ours.dx * lap // ours.period
    vy = theirs.dy * lap // theirs.period - ours.dy * lap // ours.period
    for time in range(lap) if vx or vy else ():
        periods, phase = divmod(time, ours.period)
        cells = other.at(time).shifted(-periods * ours.dx, -periods * ours.dy)
        for x, y in {(a - c, b - d) for c, d in cells for a, b in halos[phase]}:
            laps = (x * vx + y * vy) // (vx * vx + vy * vy)
            lanes[x - laps * vx, y - laps * vy].append(time + laps * lap)
    return [(lane, sorted(times)) for lane, times in sorted(lanes.items())]
