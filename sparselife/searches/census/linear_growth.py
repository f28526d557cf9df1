"""Soups that never settle, because a switch engine or the like grows in them for ever.

As in apgsearch, such a thing is named by its populations alone, with a code that starts `yl`.
"""

from collections.abc import Sequence
from fractions import Fraction

from sparselife.analysis import separation
from sparselife.analysis.orbit import Object
from sparselife.analysis.trend import CODED_LAPS, code_of, trend_of
from sparselife.engines.stepper import Recorder, Stepper
from sparselife.model.board import Board
from sparselife.model.geometry import Box

_RUN_IN = 2048  # generations, for an engine to get away from the ash, or recover from being cut out
_NEAR = 48  # cells, within which objects may be part of one engine


def apgcodes(soup: Board, populations: Sequence[int], memory: int) -> list[str] | None:
    """Return the codes of the engines, and of what was there when the growth became steady."""
    growth = trend_of(populations)
    if growth is None:
        return None
    stepper = Stepper(memory=memory)
    at_onset = stepper.step(soup, growth.onset)
    objects = separation.objects_on(stepper.step(at_onset, _RUN_IN), memory, spans=[0])
    unsettled = separation.cells_of(each for each in objects if not each.orbit).components(_NEAR)
    engines = [_engine(each.box, objects, soup, growth.lag, memory) for each in unsettled]
    found = [engine for engine in engines if engine]
    if len(found) < len(engines) or sum(rate for _, rate in found) != growth.gain / growth.lag:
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
        run.record(_RUN_IN + CODED_LAPS * lag)
        if growth := trend_of(run.populations):
            return code_of(run.populations, growth.lag), growth.gain / growth.lag
    return None
