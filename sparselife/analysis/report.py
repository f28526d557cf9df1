"""What `analyze` finds, as the keys of its JSON."""

from dataclasses import dataclass, fields
from typing import Any

from sparselife.analysis.fate import Identity, Repeats
from sparselife.analysis.growth import Grows
from sparselife.analysis.names import name_of
from sparselife.analysis.statistics import Statistics
from sparselife.model.board import Board
from sparselife.model.geometry import Motion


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
    growth: int | float | None = None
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
    box: list[int] | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    form: str | None = None
    order: int | None = None
    recipe: dict[str, int | bool] | None = None


def report(identity: Identity, board: Board) -> Analysis:
    found, recipe = identity
    facts: dict[str, Any] = dict(found._asdict(), kind=type(found).__name__.lower())
    facts |= {"grid": board.world.grid, "recipe": recipe and recipe._asdict()}
    if isinstance(found, Repeats):
        facts |= _of_motion(found.motion) | {"kind": found.motion.kind}
        facts |= _of_statistics(found.statistics) | {"population": board.population}
    elif isinstance(found, Grows):
        facts |= {"order": found.trend.order, "period": found.period, "growth": found.growth}
        facts["name"] = found.apgcode and name_of(found.apgcode, board.rule)
        if found.mechanism:
            facts |= _of_motion(found.mechanism.motion) | {"form": found.mechanism.form}
    return Analysis(**{key.name: facts[key.name] for key in fields(Analysis) if key.name in facts})


def _of_motion(motion: Motion) -> dict[str, Any]:
    return dict(motion._asdict(), speed=motion.speed)


def _of_statistics(found: Statistics | None) -> dict[str, Any]:
    if found is None:
        return {}
    least, most = found.rules.ends if found.rules else (None, None)
    return dict(found._asdict(), box=list(found.box), min_rule=least, max_rule=most)
