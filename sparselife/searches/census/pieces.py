"""The pieces of ash that the kernel finds: whether each is whole objects, and which."""

from collections.abc import Iterable
from typing import NamedTuple

from sparselife.analysis.orbit import Object
from sparselife.analysis.separation import apgcodes
from sparselife.engines.tiles.ships import SMALL
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell, Motion
from sparselife.model.rules import Rule


class Piece(NamedTuple):
    """A piece that is whole objects."""

    phases: list[list[Cell]]
    motion: Motion
    codes: list[str]

    def at(self, generation: int, x: int, y: int) -> list[Cell]:
        """Return its cells so much later, or earlier, if its corner is here now."""
        laps, phase = divmod(generation, self.motion.period)
        x, y = x + laps * self.motion.dx, y + laps * self.motion.dy
        return [(x + dx, y + dy) for dx, dy in self.phases[phase]]


def piece_of(cells: set[Cell], area: set[Cell], rule: Rule, lap: int) -> Piece | None:
    """Return a piece's objects; None if it does otherwise without its neighbours.

    The area is where it had cells during a lap of so many generations; a lifted ship has none.
    """
    piece = _followed(cells, rule, lap) if cells else None
    if not (piece and piece.orbit) or lap % piece.motion.period or (area and piece.motion.moves):
        return None
    # No other piece touches the area. So if this one stays in it alone, it does the same here.
    phases = [list(piece.at(time)) for time in range(piece.motion.period)]
    if area and not all(map(area.issuperset, phases)):
        return None
    # Naming is slow, and is remembered by shape; so name the same one of its shapes every time.
    least = min(_from_first(turn.each(phase)) for phase in phases for turn in rule.symmetries)
    return Piece(phases, piece.motion, apgcodes([_followed(least, rule, piece.motion.period)]))


def _followed(cells: Iterable[Cell], rule: Rule, longest: int) -> Object:
    return Object.of(Cells.compact(dict.fromkeys(cells, 1))).followed(rule, longest)


def _from_first(cells: list[Cell]) -> list[Cell]:
    left, top = min(cells)
    return sorted([(x - left, y - top) for x, y in cells])


def cells_in(shape: int) -> set[Cell]:
    """Return the cells of one of the kernel's words."""
    return {(bit % SMALL, bit // SMALL) for bit in range(SMALL * SMALL) if shape >> bit & 1}
