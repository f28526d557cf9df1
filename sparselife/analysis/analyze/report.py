"""An outcome as users get it, in JSON and in Python."""

from dataclasses import dataclass
from typing import Any

from sparselife.analysis.analyze.outcomes import Outcome, Repeats
from sparselife.model.world import World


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


def report(outcome: Outcome, world: World) -> Analysis:
    facts: dict[str, Any] = dict(outcome._asdict(), grid=world.grid)
    facts.pop("lacked_memory", None)
    if not isinstance(outcome, Repeats):
        return Analysis(kind=type(outcome).__name__.lower(), **facts)
    motion = facts.pop("motion")
    return Analysis(kind=motion.kind, speed=motion.speed, **motion._asdict(), **facts)
