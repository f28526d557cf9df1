"""Every collision of two patterns, and what each leaves."""

from collections.abc import Callable
from typing import Any, NamedTuple

from sparselife.analysis.analyze import outcomes
from sparselife.analysis.analyze.classify import classify
from sparselife.analysis.analyze.outcomes import Objects
from sparselife.analysis.objects import names
from sparselife.analysis.objects.clusters import check_separable
from sparselife.analysis.objects.orbits import Orbit
from sparselife.analysis.objects.repeating import orbit_of
from sparselife.engines.controls import Controls
from sparselife.errors import LifeError
from sparselife.formats import apgcode, rle
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import PLANE
from sparselife.operations.result import Result
from sparselife.search.encounters import encounters
from sparselife.storage import library
from sparselife.support.text import nearest, quoted

_MOST_CELLS = 10_000
_STEPS = 100  # of the progress bar


class Collision(NamedTuple):
    start: Board
    objects: Objects | None  # None if it was not seen to settle
    settles_at: int | None

    @property
    def body(self) -> str:
        """A SOURCE under the same rule."""
        return rle.one_line(self.start.cells, self.start.rule)

    def facts(self) -> dict[str, Any]:
        """The keys of `collide --json`."""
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
    """Those that leave least come first, and like results together."""
    if a.rule and b.rule and a.rule != b.rule:
        raise LifeError(f"one is for {a.rule} and the other for {b.rule}, so they cannot collide")
    rule = a.rule or b.rule or chosen or LIFE
    check_separable(rule)
    is_wanted = _filter(yields, rule.clocked or rule)
    first, second = _orbit(a, rule, "first"), _orbit(b, rule, "second")
    with controls.progress("", _STEPS) as show:
        starts = encounters(first, second, lambda share: show(int(share * _STEPS)))
    found: list[Collision] = []
    with controls.progress("collisions", len(starts)) as show:
        for states in starts:
            cells = Cells.in_states(states).moved_to(0, 0)
            found.append(_followed(Board(cells, PLANE, rule), controls, lambda _: show(len(found))))
    wanted = sorted((each for each in found if is_wanted(each.objects)), key=_rank)
    return Result(wanted, [*a.warnings, *b.warnings])


def _orbit(pattern: PatternFile, rule: Rule, which: str) -> Orbit:
    board = Board(pattern.cells, PLANE, rule, pattern.generation).clocked()
    if not 0 < board.population <= _MOST_CELLS:
        raise LifeError(f"the {which} pattern must have from 1 to {_MOST_CELLS:,} cells")
    piece = orbit_of(board.cells.states(), board.rule)
    if piece is None:
        raise LifeError(f"the {which} pattern does not repeat in {rule}; both must")
    orbit = piece[2]
    start = pattern.generation % 2 if rule.clocked else 0  # so that both are at an even generation
    return Orbit([orbit.at(start + t) for t in range(orbit.period)], orbit.dx, orbit.dy, orbit.rule)


def _followed(start: Board, controls: Controls, watch: Callable[[int], None]) -> Collision:
    match classify(start.clocked(), None, controls.memory, watch):
        case outcomes.Dies(generation):
            return Collision(start, {}, generation)
        case outcomes.Settles(generation, objects=objects):
            return Collision(start, objects, generation)
        case _:
            return Collision(start, None, None)


def _rank(collision: Collision) -> tuple[Any, ...]:
    objects = collision.objects or {}
    result = sum(objects.values()), [(len(code), code, n) for code, n in objects.items()]
    return collision.objects is None, result, collision.settles_at or 0


def _filter(what: str | None, rule: Rule) -> Callable[[Objects | None], bool]:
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
