"""What LifeWiki's infobox says about a pattern that repeats."""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import pairwise, zip_longest
from operator import and_, or_
from typing import NamedTuple

from sparselife.analysis.analyze.motion import Motion
from sparselife.engines.stepper import Stepper
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Rule
from sparselife.model.symmetry import symmetry_of
from sparselife.model.transform import SQUARE_SYMMETRIES, Transform

_MOST_BLOCKS = 50_000  # of cells, over all phases
_LONGEST_PERIOD = 10_000


class Statistics(NamedTuple):
    """Keys of `analyze --json`. What does not apply is None."""

    min_population: int
    max_population: int
    heat: float
    mod: int | None = None
    symmetry: str | None = None
    kinetic_symmetry: str | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    rotor: int | None = None
    stator: int | None = None


def statistics(
    board: Board, motion: Motion, stepper: Stepper, watch: Callable[[int], None]
) -> Statistics | None:
    """Of a clocked board, unless it is very large."""
    if motion.period > _LONGEST_PERIOD or motion.period * board.cells.block_count > _MOST_BLOCKS:
        return None

    def phases_of(board: Board) -> list[Cells]:
        """With the first one again at the end."""
        phases = [board.cells]
        for time in range(motion.period):
            board = stepper.step(board)
            phases.append(board.cells)
            watch(time)
        return phases

    phases = in_world = phases_of(board)
    populations = [phase.population for phase in phases]
    if board.world.sides:  # its shape is that on the plane, if the edges do nothing to it
        phases = phases_of(
            board.on_plane()._replace(cells=seams.gathered(board.cells, board.world))
        )
    has_shape = phases[-1] == phases[0].shifted(motion.dx, motion.dy)
    has_shape &= populations == [phase.population for phase in phases]

    seen = [phase.occupied for phase in in_world] if board.rule.has_b0 else in_world
    changes = [_differing(a, b) for a, b in pairwise(seen)]
    heat = sum(each.population for each in changes) / motion.period
    found = Statistics(min(populations), max(populations), heat)
    if has_shape and set(board.rule.symmetries) <= set(SQUARE_SYMMETRIES):  # so, not on hexagons
        found = _with_symmetries(found, phases[:-1], motion, board.rule)
    return found if motion.speed else _with_rotor(found, seen[:-1], _union(changes))


def _differing(first: Cells, second: Cells) -> Cells:
    """The cells that are in different states."""
    pairs = zip_longest(first.planes, second.planes, fillvalue=EMPTY)
    return _union([first.occupied ^ second.occupied, *(a ^ b for a, b in pairs)])


def _union(sets: Iterable[Cells]) -> Cells:
    return reduce(or_, sets)


def _with_rotor(found: Statistics, phases: list[Cells], rotor: Cells) -> Statistics:
    period, stator = len(phases), (phases[0] - rotor).population
    total = rotor.population + stator
    # A cell has the whole period unless it repeats in the period over one of its prime factors.
    factors = [n for n in range(2, period + 1) if period % n == 0]
    lags = [period // n for n in factors if not any(n % m == 0 for m in factors if m < n)]
    moving = (_union(map(_differing, phases, phases[lag:])) for lag in lags)
    return found._replace(
        rotor=rotor.population,
        stator=stator,
        volatility=rotor.population / total,
        strict_volatility=reduce(and_, moving).population / total if lags else None,
    )


def _with_symmetries(
    found: Statistics, phases: list[Cells], motion: Motion, rule: Rule
) -> Statistics:
    first, period = phases[0], len(phases)
    images = {turn: turn.of(first).moved_to(0, 0) for turn in SQUARE_SYMMETRIES}

    def turns_to(phase: Cells) -> set[Transform]:
        shape = phase.moved_to(0, 0)
        return {turn for turn, image in images.items() if image == shape}

    # A symmetry of the rule lasts. Any other has to be seen in every phase, about one centre.
    whole = _union(phase.occupied for phase in phases)
    keeping = {
        turn
        for turn in turns_to(first)
        if turn in rule.symmetries or all(_is_kept(phase, turn, whole) for phase in phases)
    }
    still = symmetry_of(keeping, _box(first))
    for mod in (period // n for n in (4, 2) if period % n == 0):
        if turning := turns_to(phases[mod]) & set(rule.symmetries):
            group = keeping | turning | {a.then(b) for a in turning for b in turning | keeping}
            group |= {a.then(b) for a in group for b in group}
            mark = still.mark + symmetry_of(group, _box(_union(phases[::mod]))).mark
            break
    else:
        mod, mark = period, still.mark
    kinetic = None if motion.speed else mark
    return found._replace(mod=mod, symmetry=still.name, kinetic_symmetry=kinetic)


def _is_kept(phase: Cells, turn: Transform, whole: Cells) -> bool:
    box, turned = _box(whole), _box(turn.of(whole))
    return turn.of(phase).shifted(box.left - turned.left, box.top - turned.top) == phase


def _box(cells: Cells) -> Box:
    assert cells.bounds
    return cells.bounds
