"""The mechanism of linear growth: a gun, a puffer or a rake.

A mechanism comes back after its period, perhaps moved. So does all that it has sent out, since
each glider of a stream then stands where the one before it stood. Only the ends do not: the head of
each stream, the start of the trail, and any debris from before the mechanism got going. So a motion
is the mechanism's if the board repeats under it, but for objects that are going their own way.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import permutations
from math import ceil, hypot
from typing import NamedTuple

from sparselife.analysis.orbit import Object
from sparselife.analysis.separation import cells_of, clusters, free_objects
from sparselife.analysis.trend import Trend
from sparselife.engines.stepper import Recorder, Stepper, Watcher
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.cells.states import differing
from sparselife.model.geometry import Box, Cell, Motion

# A population may repeat sooner than its mechanism, as that of a gun which fires two ways in turn.
_MULTIPLES, _LONGEST_MULTIPLE = (4, 24, 120), 4096  # generations
_MOST_GUESSES = 4  # at how far it has moved
_MOST_SPREADS = 12  # by which an end is made whole; what reaches further is a wick
_MOST_END_CELLS = 100_000
_SPAN = 4  # generations, in which the parts of one shape are seen to touch

Output = tuple[str, Motion]  # an apgcode, and how that object moves


class Mechanism(NamedTuple):
    motion: Motion
    emits: Counter[Output]  # in a period
    debris: list[Object]  # that it did not emit
    ends: list[Object]  # a period later: the debris, and what it emitted first

    @property
    def form(self) -> str:
        if not self.motion.moves:
            return "gun"
        return "rake" if all(motion.moves for _, motion in self.emits) else "puffer"


def mechanism_of(
    board: Board, trend: Trend, stepper: Stepper, watch: Watcher, likely: Motion | None = None
) -> Mechanism | None:
    """Return the one mechanism that accounts for a board's linear growth, if there is one."""

    def tried(motion: Motion, later: Board) -> Mechanism | None:
        found = _mechanism(board, later, motion, stepper.memory)
        gain = found and mean_population(found.ends) - mean_population(found.debris)
        if not found or gain != trend.gain * motion.period / trend.lag:
            return None
        # A glider inside a gun looks free too, but it is used up within a lag.
        ends, wait = found.ends, max(trend.lag, motion.period)
        return None if cells_of(ends, wait) - stepper.step(later, wait, watch).cells else found

    def least(found: Mechanism) -> Mechanism:
        for prime in found.motion.primes:
            motion = Motion(*(each // prime for each in found.motion))
            is_whole = all(count % prime == 0 for count in found.emits.values())
            if is_whole and (sooner := tried(motion, stepper.step(board, motion.period, watch))):
                return least(sooner)
        return found

    if likely and (found := tried(likely, stepper.step(board, likely.period, watch))):
        return found
    multiples = [n for n in _MULTIPLES if n * trend.lag <= _LONGEST_MULTIPLE]
    for period in (n * trend.lag for n in (1, 2, *multiples[-1:])):
        later = stepper.step(board, period, watch)
        for motion in _guesses(board, later, stepper.memory):
            if found := tried(motion, later):
                return least(found)
    return None


def _mechanism(board: Board, later: Board, motion: Motion, memory: int) -> Mechanism | None:
    before, after = board.cells, later.cells.shifted(-motion.dx, -motion.dy)
    changed, both = differing(before, after), before.occupied | after.occupied
    if changed.population > _MOST_END_CELLS:
        return None
    # The gliders of a dense stream are within reach of each other, but do not touch.
    ends = _spread(changed, both, 2 * board.rule.range) or _spread(changed, both, board.rule.range)
    if not ends:
        return None
    new = free_objects(later._replace(cells=later.cells & ends.shifted(*motion[1:])), memory)
    old = new and free_objects(board._replace(cells=before & ends), memory)
    if not new or old is None or not _tally(old) <= _tally(new):
        return None
    return Mechanism(motion, _tally(new) - _tally(old), old, new)


def _spread(seeds: Cells, cells: Cells, reach: int) -> Cells | None:
    """Return all the cells that steps within reach connect to the seeds, unless that leads far."""
    found = latest = seeds
    for _ in range(_MOST_SPREADS):
        latest = (latest.dilated(reach) & cells) - found
        if not latest:
            return found
        found |= latest
    return None


def _tally(objects: list[Object]) -> Counter[Output]:
    return Counter((each.orbit.apgcode, each.motion) for each in objects if each.orbit)


def mean_population(objects: list[Object]) -> Fraction:
    """Return the cells of those that repeat, on average over their phases."""
    orbits = Counter(each.orbit for each in objects if each.orbit)
    means = (
        Fraction(count * sum(phase.population for phase in orbit.phases), orbit.motion.period)
        for orbit, count in orbits.items()
    )
    return sum(means, Fraction())


def _guesses(board: Board, later: Board, memory: int) -> Iterator[Motion]:
    """Yield likely motions: staying, and then those of the shapes that have not become more."""
    period, votes = later.generation - board.generation, Counter[Cell]()
    yield Motion(period)
    before, after = _places(board, memory), _places(later, memory)
    for shape, places in before.items():
        if len(places) == len(after.get(shape, ())):
            pairs = zip(sorted(places), sorted(after[shape]), strict=True)
            moves = {(x - x0, y - y0) for (x0, y0), (x, y) in pairs}
            if len(moves) == 1 and 0 < max(map(abs, min(moves))) <= period * board.rule.range:
                votes[min(moves)] += shape.population * len(places)
    yield from (Motion(period, *move) for move, _ in votes.most_common(_MOST_GUESSES))


def _places(board: Board, memory: int) -> dict[Cells, list[Cell]]:
    places = defaultdict(list)
    for x, y, shape, _ in clusters(Recorder(memory).start(board), _SPAN):
        places[shape].append((x, y))
    return places


def clear_by(found: Mechanism, start: Box, since: int, age: int) -> int:
    """Return an age by which every end has passed whatever it could hit.

    It was found at `age`, and has been steady `since`. All was then in one box. From there each end
    moves away, at its own velocity, from the other ends, the mechanism, and the streams between.
    """
    period, own = found.motion.period, _velocity(found.motion)
    box = start.grown(period // 4)  # as far as a ship can go and come back in a period
    box = box.joined(box.shifted(round(own.real * since), round(own.imag * since)))
    for each in found.ends:
        box = box.joined(each.at(since - age - period).box)
    ends = {own, *(_velocity(each.motion) for each in found.ends)}
    speeds = [abs(a - b) for a, b in permutations(ends, 2)]
    for head in {_velocity(motion) - own for _, motion in found.emits}:
        # One that runs along a stream stays in its lane, and has only the two ends to pass.
        along = ((end - own) / head for end in ends)
        speeds += (abs(head * each.imag) for each in along if 0 < each.real < 1)
    slowest = min(each for each in speeds if each > 1e-9)
    return since + ceil(hypot(box.width, box.height) / slowest) + 2 * period


def _velocity(motion: Motion) -> complex:
    return complex(motion.dx / motion.period, motion.dy / motion.period)
