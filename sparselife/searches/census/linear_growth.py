"""Soups that never settle, because a switch engine or the like grows in them for ever.

As in apgsearch, such a thing is named by its populations alone, with a code that starts `yl`.
"""

import hashlib
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from sparselife.analysis import separation
from sparselife.analysis.orbit import Object
from sparselife.engines.stepper import Recorder, Stepper
from sparselife.model.board import Board
from sparselife.model.geometry import Box

_LONGEST_LAG = 4799
_LEAST_LAPS = 6
_RUN_IN = 2048  # generations, for an engine to get away from the ash, or recover from being cut out
_NEAR = 48  # cells, within which objects may be part of one engine


class Steady(NamedTuple):
    """Growth in which, from the onset on, the gain over a lag repeats with that lag."""

    lag: int
    onset: int
    rate: Fraction  # cells a generation


def steady(populations: Sequence[int]) -> Steady | None:
    """Return the growth with the least lag that holds for the last third."""
    end = len(populations) - 1

    def holds(time: int, lag: int) -> bool:
        return populations[time] + populations[time - 2 * lag] == 2 * populations[time - lag]

    for lag in range(1, min(_LONGEST_LAG, end // _LEAST_LAPS) + 1):
        fault = next((t for t in range(end, 2 * lag - 1, -1) if not holds(t, lag)), 2 * lag - 1)
        onset = fault + 1 - 2 * lag
        if end - onset >= max(end // 3, _LEAST_LAPS * lag):
            gained = populations[end] - populations[end - lag]
            return Steady(lag, onset, Fraction(gained, lag)) if gained > 0 else None
    return None


def code_of(populations: Sequence[int], lag: int) -> str:
    """Return the `yl` code, from the last populations of something that grows steadily."""
    last = populations[-3 * lag :]
    gains = [last[time + lag] - last[time] for time in range(2 * lag)]
    period = next(q for q in range(1, lag + 1) if gains[q : q + lag] == gains[:lag])
    steps = [last[time + period] - last[time] for time in range(lag)]
    total, squares, cubes = (sum(step**power for step in steps) for power in (1, 2, 3))
    digest = hashlib.md5(f"{squares}#{cubes}".encode(), usedforsecurity=False).hexdigest()
    return f"yl{lag}_{period}_{total}_{digest}"


def apgcodes(soup: Board, populations: Sequence[int], memory: int) -> list[str] | None:
    """Return the codes of the engines, and of what was there when the growth became steady."""
    growth = steady(populations)
    if growth is None:
        return None
    stepper = Stepper(memory=memory)
    at_onset = stepper.step(soup, growth.onset)
    objects = separation.objects_on(stepper.step(at_onset, _RUN_IN), memory, spans=[0])
    unsettled = separation.cells_of(each for each in objects if not each.orbit).components(_NEAR)
    engines = [_engine(each.box, objects, soup, growth.lag, memory) for each in unsettled]
    found = [engine for engine in engines if engine]
    if len(found) < len(engines) or sum(rate for _, rate in found) != growth.rate:
        return None
    there = set(at_onset.cells)
    ash = (each for each in objects if each.orbit and there.issuperset(each.at(-_RUN_IN)))
    return [code for code, _ in found] + separation.apgcodes(ash)


def _engine(
    box: Box, objects: list[Object], soup: Board, lag: int, memory: int
) -> tuple[str, Fraction] | None:
    """Return the code and the rate of what grows in a box, when it runs alone.

    What is near is kept, since it may need that; but if it can do without what changes in
    population, that is left out, or it would show in the code.
    """
    near = [each for each in objects if each.cells.box.overlap(box.grown(_NEAR))]
    even = [e for e in near if not e.orbit or len({p.population for p in e.orbit.phases}) == 1]
    for kept in (even, near):
        run = Recorder(memory, _RUN_IN).start(soup._replace(cells=separation.cells_of(kept)))
        run.record(_RUN_IN + _LEAST_LAPS * lag)
        if growth := steady(run.populations):
            return code_of(run.populations, growth.lag), growth.rate
    return None
