"""Whether what a reaction leaves is what was asked for."""

from collections import Counter
from typing import Any, NamedTuple

from sparselife.analysis import fate
from sparselife.analysis.growth import Grows
from sparselife.analysis.orbit import Object, Orbit
from sparselife.analysis.separation import Counts, apgcodes, whole_of
from sparselife.engines.stepper import Controls, Stepper
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.model.cells.states import places_of


class Wanted(NamedTuple):
    """An object or a constellation, anywhere and however turned; or, with no orbit, nothing."""

    orbit: Orbit | None
    is_alone: bool = False
    growth: str | None = None  # instead, the `yl` code of something like a switch engine

    def is_left_by(self, start: Board, objects: Counts | None, settles_at: int | None) -> bool:
        """Return whether it is left by a board that settles into these objects."""
        if self.growth:
            return objects is None and _growth_of(start) == self.growth
        if objects is None or self.orbit is None:
            return objects == {}
        parts, left = (
            Counter(apgcodes([Object(0, 0, self.orbit.start, self.orbit)])),
            Counter(objects),
        )
        if not (parts == left if self.is_alone else parts <= left):
            return False
        if parts.total() == 1:
            return True
        ash = Stepper().step(start, (settles_at or 0) - start.generation).with_b0_parity().cells
        return any(places_of(each.start, ash) for each in self.orbit.variants())


def wanted_of(board: Board | None, is_alone: bool = False) -> Wanted:
    """Return a pattern as what is wanted, or refuse it."""
    orbit = whole_of(board.with_b0_parity()).orbit if board and board.cells else None
    growth = _growth_of(board) if board and not orbit else None
    if board and not (orbit or growth):
        raise LifeError(f"what is to be left must be something that repeats in {board.rule}")
    return Wanted(orbit, is_alone, growth)


def _growth_of(board: Board) -> str | None:
    found = fate.analyze(board, None, Controls.unwatched()).outcome
    return found.apgcode if isinstance(found, Grows) else None


def rank_of(objects: Counts | None) -> tuple[Any, ...]:
    """Return a key that puts the least ash first, and like ash together."""
    listed = [(len(code), code, n) for code, n in (objects or {}).items()]
    return objects is None, sum(n for *_, n in listed), listed


def ash_of(board: Board, controls: Controls) -> tuple[Counts | None, int | None]:
    """Return the objects that a board ends as, and the generation of that; None if unseen."""
    match fate.fate_of(board, None, controls):
        case fate.Settles(generation, objects=objects):
            return objects, generation
        case fate.Dies(generation):
            return {}, generation
        case fate.Repeats(apgcode=str(code), objects=objects):
            return objects or {code: 1}, board.generation
        case _:
            return None, None
