"""The apgcode, the name and the parts of a pattern that is known to repeat."""

from sparselife.analysis.analyze.motion import Motion
from sparselife.analysis.analyze.outcomes import Repeats
from sparselife.analysis.objects import orbits
from sparselife.analysis.objects.ash import Ash
from sparselife.analysis.objects.clusters import MAX_RANGE, shape_of
from sparselife.analysis.objects.names import name_of
from sparselife.analysis.objects.orbits import Orbit
from sparselife.analysis.population_history import PopulationHistory
from sparselife.model import seams
from sparselife.model.board import Board
from sparselife.model.geometry import Box

_MOST_CELLS = 200_000  # over all phases
_LONGEST_SIDE = 2_000


def named(board: Board, motion: Motion, history: PopulationHistory) -> Repeats:
    if board.population * motion.period > _MOST_CELLS or board.rule.range > MAX_RANGE:
        return Repeats(motion)
    ash = Ash.of(history, motion.period)
    most = max(history.populations[-motion.period :])
    orbit = ash.pieces[0][2] if ash and len(ash.pieces) == 1 else _whole_orbit(board, motion, most)
    objects = ash.objects() if ash and len(ash.apgcodes()) > 1 else None
    if orbit and orbit.period == motion.period and _is_nameable(orbit.box):
        return Repeats(motion, orbit.apgcode, name_of(orbit.apgcode, board.rule), objects)
    return Repeats(motion, objects=objects)


def _whole_orbit(board: Board, motion: Motion, most: int) -> Orbit | None:
    """All the cells as one pattern of the plane, if the edges make no difference to them."""
    whole = seams.gathered(board.cells, board.world)
    if not (whole.bounds and _is_nameable(whole.bounds)):
        return None
    orbit = orbits.find(
        shape_of(whole.moved_to(0, 0).states(), board.rule), board.rule, motion.period, most
    )
    is_true = orbit and orbit.holds_in(board.world, whole.bounds.left, whole.bounds.top)
    return orbit if is_true else None


def _is_nameable(box: Box) -> bool:
    return max(box.width, box.height) <= _LONGEST_SIDE
