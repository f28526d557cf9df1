"""The orbit of some cells, when nothing is known of their period."""

from array import array
from functools import lru_cache

from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.clusters import Shape, shape_of, states_of
from sparselife.analysis.objects.orbits import Orbit, Piece
from sparselife.engines.base import Setting
from sparselife.engines.recorder import Recorder
from sparselife.engines.tallies import States
from sparselife.errors import OutOfRoom
from sparselife.model.cells import Cells
from sparselife.model.rules.rule import Rule
from sparselife.model.world import PLANE

LONGEST_PERIOD = 1024
_USUAL_PERIOD = 4
_RUN = 64  # generations


def orbit_of(states: States, rule: Rule) -> Piece | None:
    """If they repeat, alone on the plane."""
    x, y = min(states)
    orbit = _orbit(shape_of({(a - x, b - y): n for (a, b), n in states.items()}, rule), rule)
    return (x, y, orbit) if orbit else None


@lru_cache(1 << 10)
def _orbit(shape: Shape, rule: Rule) -> Orbit | None:
    if orbit := orbits.find(shape, rule, _USUAL_PERIOD):
        return orbit
    # An orbit is followed cell by cell. Quicker engines first show whether that can succeed.
    try:
        populations = _periodic_populations(Cells.in_states(states_of(shape, rule)), rule)
    except OutOfRoom:
        return None
    return orbits.find(shape, rule, LONGEST_PERIOD, max(populations)) if populations else None


def _periodic_populations(cells: Cells, rule: Rule) -> "array[int] | None":
    """None if they do not start all over again."""
    recorder = Recorder(Setting(rule, PLANE), LONGEST_PERIOD)
    recorder.load(cells)
    populations, most = array("q", [cells.population]), 8 * cells.population + 300 * rule.range**2
    while len(populations) <= 2 * LONGEST_PERIOD:
        populations += recorder.record(_RUN)
        if not 0 < populations[-1] <= most:
            return None
    lags = (lag for lag in range(1, LONGEST_PERIOD + 1) if populations[lag] == populations[0])
    return populations if any(populations[lag:] == populations[:-lag] for lag in lags) else None
