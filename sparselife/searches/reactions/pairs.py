"""`collide`: every distinct collision of two objects, and what each leaves."""

import re
from collections.abc import Callable, Hashable, Sequence
from contextlib import nullcontext
from itertools import product
from typing import Any, NamedTuple

from sparselife import jit
from sparselife.analysis import limits
from sparselife.analysis.escape import stay_apart
from sparselife.analysis.orbit import Object, Orbit
from sparselife.analysis.separation import (
    Counts,
    cells_of,
    objects_on,
    whole_of,
)
from sparselife.engines.stepper import Controls
from sparselife.errors import LifeError, Result
from sparselife.formats import rle
from sparselife.model.board import Board, PatternFile
from sparselife.model.cells import Cells
from sparselife.model.rules import LIFE, Rule
from sparselife.model.transform import FLIPS, IDENTITY, ROTATIONS
from sparselife.model.world import PLANE
from sparselife.searches.reactions.ash import Wanted, ash_of, rank_of
from sparselife.searches.reactions.lanes import Encounter, encounters, shape_of

_STEPS = 100  # of the progress bar
_ASH_KERNEL = "sparselife.searches.census.kernel"
_ASH_SECONDS = 0.002  # that a collision takes without it
_TURNS = [
    (
        FLIPS.get(flip, IDENTITY).then(turn),
        f" --flip {flip}" * bool(flip) + f" --rotate {n}" * bool(n),
    )
    for flip, (n, turn) in product(("", "x"), ROTATIONS.items())
]


class Collision(NamedTuple):
    start: Board
    objects: Counts | None  # None if it was not seen to settle
    settles_at: int | None
    second: Cells  # where it is when the first is as it was given, with its corner at 0 0

    @property
    def body(self) -> str:
        """A SOURCE under the same rule."""
        return rle.one_line(self.start.cells, self.start.rule)

    def leaves(self, wanted: Wanted) -> bool:
        return wanted.is_left_by(self.start, self.objects, self.settles_at)

    def facts(self, place: str) -> dict[str, Any]:
        """Return the keys of `collide --json`."""
        source = rle.as_source(self.start.cells, self.start.rule)
        return {
            "rle": source,
            "objects": self.objects,
            "settles_at": self.settles_at,
            "place": place,
        }


def rule_of(a: PatternFile, b: PatternFile, chosen: Rule | None) -> Rule:
    if a.rule and b.rule and a.rule != b.rule:
        raise LifeError(f"one is for {a.rule} and the other for {b.rule}, so they cannot collide")
    return a.rule or b.rule or chosen or LIFE


def collide(
    a: PatternFile, b: PatternFile, rule: Rule, controls: Controls
) -> Result[list[Collision]]:
    """Return every collision: those that leave least first, and like results together."""
    limits.check_separable(rule)
    (first, escaping), (second, _) = _orbit(a, rule, "first"), _orbit(b, rule, "second")
    found = collisions_of(first, second, controls, escaping, rule)
    return Result(
        sorted(found, key=lambda each: (rank_of(each.objects), each.settles_at or 0)),
        [*a.warnings, *b.warnings],
    )


def collisions_of(
    first: Orbit,
    second: Orbit,
    controls: Controls,
    escaping: Sequence[Object] = (),
    rule: Rule | None = None,
) -> list[Collision]:
    """Return the collisions with an object, from which ships may be escaping.

    Under B0, the `rule` is the user's, and the orbits' is that with the parity.
    """
    rule = rule or first.rule
    with controls.progress("", _STEPS) as show:
        met = list(encounters(first, second, lambda share: show(int(share * _STEPS)), not escaping))
    found, quickly = list[Collision](), _quick_ash(rule, len(met))
    with controls.progress("collisions", len(met)) as show:
        quietly = controls._replace(progress=lambda *_: nullcontext(lambda *_: show(len(found))))
        for each in met:
            show(len(found))
            cells, placed = _set_up(first, escaping, each)
            start = Board(cells.moved_to(0, 0), PLANE, rule)
            found.append(Collision(start, *(quickly(cells) or ash_of(start, quietly)), placed))
    return found


def _quick_ash(rule: Rule, count: int) -> Callable[[Cells], tuple[Counts, int] | None]:
    """Return the quick twin of `ash_of`, if so many collisions repay it. It may give None."""
    if not rule.has_b0 and jit.is_worth_starting(_ASH_KERNEL, rule, count * _ASH_SECONDS):
        from sparselife.searches.census.native import native_census

        if kernel := native_census(rule):
            return kernel.ash_of
    return lambda _: None


def _set_up(first: Orbit, escaping: Sequence[Object], encounter: Encounter) -> tuple[Cells, Cells]:
    """Return the cells shortly before a collision, and the second's for `Collision.second`."""
    (second, start), period = encounter, first.motion.period
    lap = start - start % period  # when the first was last as it was given
    ships = [each.at(0) for each in escaping]
    left, top, *_ = Cells.union([first.at(lap), *ships]).box if ships else first.at(lap).box
    start = lap if ships else start
    parts = first.at(start), second.at(start), *ships
    cells = Cells.compact({cell: n for part in parts for cell, n in part.states().items()})
    return cells, second.at(lap).shifted(-left, -top)


def _orbit(pattern: PatternFile, rule: Rule, which: str) -> tuple[Orbit, list[Object]]:
    """Return a pattern's orbit. The first may also have ships that escape from it."""
    board = Board(pattern.cells, PLANE, rule, pattern.generation).with_b0_parity()
    if not 0 < board.population <= limits.COLLIDING_CELLS:
        raise LifeError(f"the {which} pattern must have from 1 to {limits.COLLIDING_CELLS:,} cells")
    whole, ships = whole_of(board), list[Object]()
    if not whole.orbit and which == "first" and not rule.has_b0:
        found = objects_on(board)
        if all(each.orbit for each in found) and stay_apart(found, PLANE, 2 * rule.range):
            ships = [each for each in found if each.motion.moves]
            rest = board.cells - cells_of(ships)
            whole = whole_of(board._replace(cells=rest)) if rest else whole
    if (orbit := whole.orbit) is None:
        raise LifeError(f"the {which} pattern does not repeat in {rule}; both must")
    x, y = min(orbit.start)
    ships = [each._replace(x=each.x - whole.x - x, y=each.y - whole.y - y) for each in ships]
    odd = pattern.generation % 2 if rule.with_b0_parity else 0  # both start at an even generation
    return Orbit(orbit.at(odd).shifted(-x, -y), orbit.motion, orbit.rule), ships


def placings(b: PatternFile, rule: Rule, source: str | None) -> Callable[[Collision], str]:
    """Return what gives the arguments of `place` for a collision's second object."""
    orbit, options = _orbit(b, rule, "second")[0], dict[Hashable, str]()
    odd = b.generation % 2 if rule.with_b0_parity else 0
    for phase, (turn, words) in product(range(orbit.motion.period), _TURNS):
        shape = shape_of(orbit.phases[phase], turn)
        options.setdefault(shape, words + f" --phase {phase + odd}" * bool(phase + odd))

    def placing(collision: Collision) -> str:
        left, top, *_ = collision.second.box
        words = options.get(shape_of(collision.second))
        # `place` cannot turn on hexagons, and takes a source only as one word.
        if words is None or not source or not re.fullmatch(r"[\w./~$!-]+", source):
            return f"{rle.one_line(collision.second, rule)} {left} {top}"
        return f"{source} {left} {top}{words}"

    return placing
