"""Every distinct way in which two objects can collide on the plane, and what each leaves.

The first stays as it is. The second is taken in each orientation and phase, and at each offset.
Offsets that differ by a whole lap of their relative movement lie on one lane, and a lane has at
most one collision: the first generation whose successor is not that of the two apart.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache, partial
from math import lcm
from typing import Any, NamedTuple

from sparselife.analysis import fate, limits, names
from sparselife.analysis.orbit import Orbit
from sparselife.analysis.separation import Counts, whole_of
from sparselife.engines.stepper import Controls
from sparselife.engines.tallies import next_states
from sparselife.errors import LifeError, Result
from sparselife.formats import apgcode, rle
from sparselife.formats.apgcode import least_body
from sparselife.model.board import Board, PatternFile
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell, Motion
from sparselife.model.rules import LIFE, Rule
from sparselife.model.world import PLANE
from sparselife.storage import library
from sparselife.support.text import nearest, quoted

_STEPS = 100  # of the progress bar

_RUN_UP = 8  # generations before contact, at which a collision is given


class Collision(NamedTuple):
    start: Board
    objects: Counts | None  # None if it was not seen to settle
    settles_at: int | None

    @property
    def body(self) -> str:
        """A SOURCE under the same rule."""
        return rle.one_line(self.start.cells, self.start.rule)

    def facts(self) -> dict[str, Any]:
        """Return the keys of `collide --json`."""
        header = next(rle.write(PatternFile(self.start.cells, self.start.rule)))
        source = self.body if self.start.rule == LIFE else header + self.body
        return {"rle": source, "objects": self.objects, "settles_at": self.settles_at}


def collide(
    a: PatternFile,
    b: PatternFile,
    chosen: Rule | None,
    controls: Controls,
    yields: str | None = None,
) -> Result[list[Collision]]:
    """Return every collision: those that leave least first, and like results together."""
    if a.rule and b.rule and a.rule != b.rule:
        raise LifeError(f"one is for {a.rule} and the other for {b.rule}, so they cannot collide")
    rule = a.rule or b.rule or chosen or LIFE
    limits.check_separable(rule)
    is_wanted = _filter(yields, rule.with_b0_parity or rule)
    first, second = _orbit(a, rule, "first"), _orbit(b, rule, "second")
    with controls.progress("", _STEPS) as show:
        starts = _encounters(first, second, lambda share: show(int(share * _STEPS)))
    found: list[Collision] = []
    with controls.progress("collisions", len(starts)) as show:
        quietly = controls._replace(progress=lambda *_: nullcontext(lambda *_: show(len(found))))
        for cells in starts:
            show(len(found))
            found.append(_followed(Board(cells.moved_to(0, 0), PLANE, rule), quietly))
    wanted = sorted((each for each in found if is_wanted(each.objects)), key=_rank)
    return Result(wanted, [*a.warnings, *b.warnings])


def _orbit(pattern: PatternFile, rule: Rule, which: str) -> Orbit:
    board = Board(pattern.cells, PLANE, rule, pattern.generation).with_b0_parity()
    if not 0 < board.population <= limits.COLLIDING_CELLS:
        raise LifeError(f"the {which} pattern must have from 1 to {limits.COLLIDING_CELLS:,} cells")
    orbit = whole_of(board).orbit
    if orbit is None:
        raise LifeError(f"the {which} pattern does not repeat in {rule}; both must")
    x, y = min(orbit.start)
    start = orbit.at(
        pattern.generation % 2 if rule.with_b0_parity else 0
    )  # both at an even generation
    return Orbit(start.shifted(-x, -y), orbit.motion, orbit.rule)


def _followed(start: Board, controls: Controls) -> Collision:
    match fate.fate_of(start, None, controls):
        case fate.Dies(generation):
            return Collision(start, {}, generation)
        case fate.Settles(generation, objects=objects):
            return Collision(start, objects, generation)
        case _:
            return Collision(start, None, None)


def _rank(collision: Collision) -> tuple[Any, ...]:
    objects = collision.objects or {}
    result = sum(objects.values()), [(len(code), code, n) for code, n in objects.items()]
    return collision.objects is None, result, collision.settles_at or 0


def _filter(what: str | None, rule: Rule) -> Callable[[Counts | None], bool]:
    if what is None:
        return lambda objects: True
    if what.lower() == "nothing":
        return lambda objects: objects == {}
    if apgcode.CODE.fullmatch(what):
        return lambda objects: what.lower() in (objects or ())
    entry, known = library.find(what), {library.key(name): name for name in names.every_name()}
    # A switch engine's name is also an alias, of a file that is called something shorter.
    name = known.get(library.key(what)) or known.get(library.key(entry.name if entry else what))
    if name is None:
        cause = f"{quoted(what)} is not the name or the apgcode of an object that repeats"
        raise LifeError(cause, None if entry else nearest(what, known.values()))
    return lambda objects: any(names.name_of(code, rule) == name for code in objects or ())


def _encounters(first: Orbit, second: Orbit, watch: Callable[[float], None]) -> list[Cells]:
    """Return the cells shortly before each collision. `watch` is told of the share that is done."""
    if not (first.motion.moves or second.motion.moves):
        raise LifeError("neither of them moves, so they cannot collide")
    rule, variants, found = first.rule, second.variants(), dict[str, Cells]()
    lap = lcm(first.motion.period, second.motion.period)
    sizes = first.start.population * (4 * rule.range + 1) ** 2 * second.start.population
    if sizes * lap * len(variants) > limits.COLLISION_WORK:
        raise LifeError("they are too large, or their periods too long, to try every collision")
    halos = [list(first.at(time).dilated(2 * rule.range)) for time in range(lap)]
    states_of = cache(lambda orbit, time: orbit.at(time).states())

    def together(other: Orbit, lane: Cell, time: int) -> dict[Cell, int]:
        moved = {(x + lane[0], y + lane[1]): n for (x, y), n in states_of(other, time).items()}
        return {**states_of(first, time), **moved}

    for index, other in enumerate(variants):
        for lane, times in _lanes(first.motion, halos, other).items():
            watch(index / len(variants))
            both = partial(together, other, lane)
            contact = next(
                (t for t in times if next_states(both(t), rule, PLANE) != both(t + 1)), None
            )
            if contact is not None:
                start = min(contact - _RUN_UP, times[0] - 1)
                start -= start % 2 * rule.has_b0
                key = least_body(Cells.compact(both(contact)), rule)
                found.setdefault(key, Cells.compact(both(start)))
    return list(found.values())


def _lanes(first: Motion, halos: list[list[Cell]], other: Orbit) -> dict[Cell, list[int]]:
    """Return each lane, by one of its offsets, with the times at which the two are within reach."""
    lap, second, lanes = len(halos), other.motion, defaultdict(list)
    vx = second.dx * lap // second.period - first.dx * lap // first.period
    vy = second.dy * lap // second.period - first.dy * lap // first.period
    for time, halo in enumerate(halos) if vx or vy else ():
        for x, y in {(a - c, b - d) for c, d in other.at(time) for a, b in halo}:
            laps = (x * vx + y * vy) // (vx * vx + vy * vy)
            lanes[x - laps * vx, y - laps * vy].append(time + laps * lap)
    return {lane: sorted(times) for lane, times in sorted(lanes.items())}
