"""Questions about patterns, for Python."""

from __future__ import annotations

import operator
from dataclasses import dataclass

from sparselife.analysis import fate
from sparselife.analysis.fate import Analysis
from sparselife.api.arguments import Source, public, rule_of, value_of, warn_now
from sparselife.api.life import Life
from sparselife.api.pattern import Pattern
from sparselife.engines.base import MAX_MEMORY
from sparselife.engines.stepper import Controls, Stepper
from sparselife.errors import LifeError
from sparselife.model.symmetry import symmetry_named
from sparselife.search import collisions
from sparselife.search.census import search
from sparselife.search.census.search import Census, CensusConfig
from sparselife.search.runner import Resources
from sparselife.search.sat import solve
from sparselife.search.sat.tasks import Answer
from sparselife.ui.signals import SigintBlocked

__all__ = ["Analysis", "Census", "analyze", "census", "collide", "predecessor"]


@public
def analyze(pattern: Life | Pattern | Source, *, limit: int | None = None) -> Analysis:
    """Return what a pattern is, or what it becomes, as the command `analyze` does.

    A `Life` is followed in its own world; a `Pattern` or a source, on the plane.
    """
    if limit is not None and operator.index(limit) < 1:
        raise LifeError("a limit is at least 1")
    life = pattern if isinstance(pattern, Life | Pattern) else Life.load(pattern, size="inf")
    return fate.report(fate.analyze(life._board, limit, Controls.unwatched()), life._board)


@dataclass(frozen=True)
class Collision:
    """A collision, as in `collide --json`. `pattern` is the two objects just before it."""

    pattern: Pattern
    objects: dict[str, int] | None
    settles_at: int | None


@public
def collide(a: Pattern | Source, b: Pattern | Source = "glider") -> list[Collision]:
    """Return every way in which two objects can collide, as the command `collide` does.

    >>> [each.objects for each in collide("block")].count({})
    3
    """
    files = Pattern._file_of(a, None), Pattern._file_of(b, None)
    found = value_of(collisions.collide(*files, None, Controls.unwatched()))
    return [Collision(Pattern._of(start), objects, age) for start, objects, age in found]


@public
def census(
    soups: int,
    *,
    seed: str | None = None,
    rule: str = "B3/S23",
    jobs: int = 1,
    scheduler: str | None = None,
    symmetry: str = "C1",
) -> Census:
    """Run random soups and return a count of what they leave, as the command `census` does."""
    if operator.index(soups) < 1 or operator.index(jobs) < 1:
        raise LifeError("a census needs at least one soup and one job")
    controls = Controls.unwatched()._replace(cancellation=SigintBlocked(), notify=warn_now)
    config = CensusConfig(soups, rule_of(rule), seed, symmetry_named(symmetry).name)
    return value_of(search.census(config, Resources(jobs, scheduler), controls))[0]


@public
def predecessor(
    pattern: Pattern | Source,
    generations: int = 1,
    *,
    margin: int = 2,
    smallest: bool = False,
    timeout: float | None = None,
) -> Pattern | None:
    """Return a pattern that becomes this one on the plane, as the command `predecessor` does.

    Return None if there is proved to be none within the margin. Raise `TimeoutError` if `timeout`
    seconds pass with no answer.
    """
    if operator.index(generations) < 1 or operator.index(margin) < 0:
        raise LifeError("a predecessor needs at least one generation, and a margin of at least 0")
    if timeout is not None and not timeout > 0:
        raise LifeError(f"a timeout is more than 0 seconds, not {timeout}")
    board = (pattern if isinstance(pattern, Life | Pattern) else Pattern.load(pattern))._board
    target = Pattern._of(board)
    if not board.cells:
        return target
    uncapped = Stepper(memory=MAX_MEMORY)  # Python has no way to raise the cap
    controls = Controls.unwatched(uncapped)._replace(cancellation=SigintBlocked())
    answer, parent, _ = value_of(
        solve.predecessor(target._board, generations, margin, smallest, timeout, controls)
    )
    if answer is Answer.TIMEOUT:
        raise TimeoutError(f"no answer in {timeout} seconds")
    return None if parent is None else Pattern._of(parent)
