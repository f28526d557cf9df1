"""A board: cells in a world, under a rule, at a generation."""

from enum import Enum, auto
from typing import Any, NamedTuple

from sparselife.model.cells import EMPTY, Cells
from sparselife.model.pattern_file import Notes, PatternFile
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import DEFAULT_WORLD, PLANE, World


class Wrapping(Enum):
    """Wrapping changes what a pattern does, which surprises whoever did not choose a torus."""

    CHOSEN = auto()  # by the user or a file; or the world is not the default torus
    WATCHED = auto()  # so far, the cells are what they would be on the plane
    CROSSED = auto()
    FILLED = auto()  # with noise, which is meant to wrap


class Board(NamedTuple):
    cells: Cells = EMPTY
    world: World = DEFAULT_WORLD
    rule: Rule = LIFE
    generation: int = 0
    notes: Notes = Notes()
    wrapping: Wrapping = Wrapping.CHOSEN

    @property
    def population(self) -> int:
        return self.cells.population

    def looks_like(self, other: "Board") -> bool:
        return self._replace(wrapping=other.wrapping) == other

    def edited(self, cells: Cells) -> "Board":
        notes = self.notes.after_edit()
        is_true = notes is self.notes or cells == self.cells
        return self._replace(cells=cells, notes=self.notes if is_true else notes)

    def as_pattern(self) -> PatternFile:
        x, y = self.world.middle
        cells = self.cells.shifted(-x, -y)
        pattern = PatternFile(cells, self.rule, self.world, True, self.generation, self.notes)
        if self.wrapping is Wrapping.WATCHED:  # in other programs, the torus would wreck a gun
            return pattern._replace(world=PLANE, is_from_default_world=True)
        return pattern

    def clocked(self) -> "Board":
        """As engines take it: with the generation's parity in its cells, if the rule needs that."""
        if self.rule.clocked is None:
            return self
        from sparselife.model.cells.states import in_state

        return self._replace(
            cells=in_state(self.cells, 1 + self.generation % 2), rule=self.rule.clocked
        )

    def on_plane(self) -> "Board":
        return self._replace(world=PLANE, wrapping=Wrapping.CHOSEN)

    def facts(self) -> dict[str, Any]:
        """The keys of `info --json`."""
        return {
            "generation": self.generation,
            "population": self.population,
            "rule": str(self.rule),
            "grid": self.world.grid,
            "width": self.world.width,
            "height": self.world.height,
            "bounds": self.cells.bounds and list(self.cells.bounds),
            "states": self.rule.states,
        }
