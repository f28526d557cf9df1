"""An outcome as users get it, in JSON and in Python."""

from dataclasses import dataclass
from typing import Any

from sparselife.analysis.analyze.outcomes import Outcome, Repeats
from sparselife.model.board import Board


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The keys of `analyze --json`. One that does not apply is None."""

    kind: str
    period: int | None = None
    dx: int | None = None
    dy: int | None = None
    speed: str | None = None
    apgcode: str | None = None
    name: str | None = None
    settles_at: int | None = None
    population: int | None = None
    peak: int | None = None
    peak_at: int | None = None
    objects: dict[str, int] | None = None
    growth: int | None = None
    examined: int | None = None
    grid: str | None = None
    mod: int | None = None
    heat: float | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    rotor: int | None = None
    stator: int | None = None
    symmetry: str | None = None
    kinetic_symmetry: str | None = None
    min_population: int | None = None
    max_population: int | None = None
    emits: dict[str, int] | None = None


def report(outcome: Outcome, board: Board) -> Analysis:
    facts: dict[str, Any] = dict(outcome._asdict(), grid=board.world.grid)
    facts.pop("lacked_memory", None)
    if not isinstance(outcome, Repeats):
        return Analysis(kind=type(outcome).__name__.lower(), **facts)
    motion, statistics = facts.pop("motion"), facts.pop("statistics")
    facts |= statistics._asdict() if statistics else {}
    facts["population"] = board.population
    return Analysis(kind=motion.kind, speed=motion.speed, **motion._asdict(), **facts)
