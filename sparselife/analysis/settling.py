"""Running a board until it has settled, for `analyze`, `settle`, `collide` and the census alike.

The board runs on, and is looked at now and then. If its population has begun to repeat, that
suggests a period, and the cells are put to two proofs:

- **Ash.** Over that period they fall into clusters that keep apart. Each repeats on its own, and
  no ship among them can ever reach another cluster.
- **A cycle.** The whole board comes back to its shape. This serves where edges keep the cells
  going, or ships circle a torus.

A proof shows only that it has settled by now. `settling_age` then finds since when.
"""

from collections.abc import Callable
from math import lcm, prod
from typing import NamedTuple

from sparselife.analysis import limits
from sparselife.analysis.escape import stay_apart
from sparselife.analysis.orbit import Object
from sparselife.analysis.period import onset, population_period, recurrence, repeats
from sparselife.analysis.separation import cells_of, clusters, objects_on
from sparselife.engines.stepper import Recorder, Stepper
from sparselife.model.board import Board
from sparselife.model.geometry import Motion
from sparselife.model.world import PLANE, World

FIRST_LOOK = 256  # generations
_LONGEST_RUN = 2048  # between two looks
_HEAVY_POPULATION = 100_000  # above which the runs stay short
_SHIP_PERIOD = 4  # of the common ships, whose populations hide it
# A period can be any multiple of the population's, so each failure tries another. It comes back
# to 1 now and then, as the failure may have been only a ship that was passing something.
_MULTIPLES = (1, 1, 2, 3, 1, 5, 7, 4, 6, 1, 9, 11, 13, 8, 10, 12, 14, 15, 16)
_SPARK_REACH = 16  # cells that an oscillator may reach beyond the phase that it was drawn in
_LARGE = 60_000  # cells times generations, from which a cycle is much sooner shown than ash


class Settled(NamedTuple):
    """A proof that a board has settled."""

    age: int  # by which it had, in its run
    ash: list[Object] | None  # its clusters, if they all repeat
    cycle: Motion | None = None  # if that was the proof
    board: Board | None = None  # of that age, with a cycle

    @property
    def period(self) -> int:
        """A multiple of the population's period."""
        if self.cycle and self.ash is None:
            return self.cycle.period
        return lcm(*(each.motion.period for each in self.ash or ()))


def settle(run: Recorder, limit: int, is_hopeless: Callable[[], bool]) -> Settled | None:
    """Run until there is a proof. Return None at the limit, or if the caller sees no hope."""
    failures = long_look = 0
    if not run.age:
        run.record(min(FIRST_LOOK, limit))
    while run.populations[-1]:
        is_last = run.age >= limit
        is_long = is_last or run.age >= long_look  # it costs as much as the run so far
        long_look = 2 * run.age if is_long else long_look
        if period := _candidate_period(run, failures, is_long):
            longest = _longest_cycle(run.first.world, period, limit, run.age * is_long)
            settled, has_ash = _prove(run, period, longest)
            if settled:
                return settled
            failures += not has_ash
        if is_hopeless() or is_last:
            return None
        longest = FIRST_LOOK if run.populations[-1] > _HEAVY_POPULATION else _LONGEST_RUN
        run.expected = limit - run.age
        run.record(max(0, min(max(FIRST_LOOK, run.age // 2), longest, limit - run.age)))
    return Settled(run.age, ash=[])


def _candidate_period(run: Recorder, failures: int, is_long: bool) -> int | None:
    """Return a time within which every object on the board is likely to repeat."""
    if period := population_period(run.populations):
        return lcm(period, _SHIP_PERIOD) * _MULTIPLES[failures % len(_MULTIPLES)]
    # Oscillators of many periods may take ages to repeat together, but they stay where they are.
    # Half the run so far is a costly guess, so after each failure it waits eight times as long.
    if is_long and run.first.world == PLANE and 4 * FIRST_LOOK * 8**failures <= run.age:
        room, box = run.first.cells.box.grown(_SPARK_REACH), run.board.cells.bounds
        return run.age // 2 if box and room.covers(box) else None
    return None


def _longest_cycle(world: World, period: int, limit: int, age: int) -> int:
    """Return how far to look for a cycle: for ships to go round the world, if the limit allows."""
    is_shifted = world.top_seam.shift or world.side_seam.shift
    diagonal = 2 * (prod(world.sides) if is_shifted else lcm(*world.sides))
    laps = [period * way_round for way_round in (*world.sides, diagonal) if world.sides]
    return max(period, age, *(lap for lap in laps if lap <= limit))


def _prove(run: Recorder, period: int, longest: int) -> tuple[Settled | None, bool]:
    """Return a proof, if there is one; and whether the clusters all repeated."""
    world, age = run.first.world, run.age
    if run.populations[-1] * period > _LARGE:
        if world.box:  # here a cycle is enough, since whatever has settled must come round
            return _by_cycle(run, period, longest, None), False
        may_repeat_whole = onset(run.populations, period) == 0
        if may_repeat_whole and (settled := _by_cycle(run, period, longest, None)):
            return settled, False
    ash = _ash(run, period)
    if ash is None:
        return _by_cycle(run, period, longest, None), False
    if stay_apart(ash, world, 2 * run.first.rule.range):
        return Settled(age, ash), True
    # Ships that may meet something will, on the plane. Round a torus, they may always miss it.
    return _by_cycle(run, period, longest, ash) if world.sides else None, True


def _by_cycle(run: Recorder, period: int, longest: int, ash: list[Object] | None) -> Settled | None:
    cycle = recurrence(run.board, longest, period, Stepper(memory=run.memory))
    return Settled(run.age, ash, cycle, run.board) if cycle else None


def _ash(run: Recorder, period: int) -> list[Object] | None:
    """Run on for a period. Return the clusters from before it, if they all repeat within it."""
    age, world, rule, ash = run.age, run.first.world, run.first.rule, []
    if rule.range > limits.SEPARATED_RANGE:
        return None
    found = clusters(run, period)
    # Beside an edge, a cluster may do what on the plane would explode; but then it is no orbit.
    most_cells = max(run.populations[age:]) if world.sides else None
    for cluster in found:
        ash.append(each := cluster.followed(rule, period, most_cells))
        # Ships side by side have been seen to keep apart only if that was whole periods.
        if not each.holds_in(world) or (each.motion.moves and period % each.motion.period):
            return None
    return ash if world == PLANE or _lead_to(ash, period, run.board) else None


def _lead_to(objects: list[Object], generations: int, board: Board) -> bool:
    return board.world.wrapped(cells_of(objects, generations)) == board.cells


def final_objects(settled: Settled, stepper: Stepper) -> list[Object] | None:
    """Return what a settled board is made of; None if it leans on the edges, or is too large."""
    _, ash, cycle, board = settled
    if not (cycle and board) or ash is not None:
        return ash
    is_costly = not board.rule.is_like_life
    size = board.population * (cycle.period if is_costly else 1)
    if size > limits.NAMED_SIZE or board.rule.range > limits.SEPARATED_RANGE:
        return None
    found = objects_on(board, stepper.memory)
    if not all(each.holds_in(board.world) for each in found):
        return None
    return found if _lead_to(found, cycle.period, stepper.step(board, cycle.period)) else None


def settling_age(start: Board, settled: Settled, earliest: int, stepper: Stepper) -> int:
    """Return the first age, from `earliest` on, at which the board has settled."""

    def has_settled(board: Board) -> bool:
        if settled.cycle:
            return repeats(board, settled.cycle, stepper)
        return _lead_to(settled.ash or [], board.generation - settled.age, board)

    board = stepper.step(start._replace(generation=0), min(earliest, settled.age))
    if has_settled(board):
        return board.generation
    latest, stride = settled.age, 1
    while latest - board.generation > 1:  # it is nearly always soon, so gallop, and then halve
        later = stepper.step(board, min(stride, (latest - board.generation) // 2))
        if has_settled(later):
            latest = later.generation
        else:
            board, stride = later, 2 * stride
    return latest
