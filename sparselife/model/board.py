"""A board: cells in a world, under a rule, at a generation."""

from typing import Any, NamedTuple

from sparselife.model import seams
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.pattern_file import Notes, PatternFile
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import DEFAULT_WORLD, PLANE, Sizing, World


class Board(NamedTuple):
    cells: Cells = EMPTY
    world: World = DEFAULT_WORLD
    rule: Rule = LIFE
    generation: int = 0
    notes: Notes = Notes()
    sizing: Sizing = Sizing.CHOSEN

    @property
    def population(self) -> int:
        return self.cells.population

    def looks_like(self, other: "Board") -> bool:
        return self._replace(sizing=other.sizing) == other

    def edited(self, cells: Cells) -> "Board":
        notes = self.notes.after_edit()
        is_true = notes == self.notes or cells == self.cells
        return self._replace(cells=cells, notes=self.notes if is_true else notes).held_if_across()

    @property
    def is_on_default_torus(self) -> bool:
        return self.sizing is not Sizing.CHOSEN and self.world == DEFAULT_WORLD

    @property
    def touches_across_edge(self) -> bool:
        """Whether cells on the two sides of a joined edge have a neighbour in common."""
        return seams.lies_across(self.cells, self.world, 2 * self.rule.range)

    def held_if_across(self) -> "Board":
        is_held = self.sizing is Sizing.OPEN and self.touches_across_edge
        return self._replace(sizing=Sizing.HELD) if is_held else self

    def as_pattern(self) -> PatternFile:
        x, y = self.world.middle
        cells = self.cells.shifted(-x, -y)
        pattern = PatternFile(cells, self.rule, self.world, True, self.generation, self.notes)
        if self.is_on_default_torus and not self.touches_across_edge:
            return pattern._replace(world=PLANE, sizing=self.sizing)  # nobody asked for that grid
        return pattern

    def clocked(self) -> "Board":
        """As engines take it: with the generation's parity in its cells, if the rule needs that."""
        if self.rule.clocked is None:
            return self
        from sparselife.model.cells.states import in_state

        return self._replace(
            cells=in_state(self.cells, 1 + self.generation % 2), rule=self.rule.clocked
        )

    def cleared(self) -> "Board":
        """Return an empty board at generation 0, in this world and rule."""
        sizing = Sizing.OPEN if self.sizing is Sizing.HELD else self.sizing
        return Board(EMPTY, self.world, self.rule, sizing=sizing)

    def on_plane(self) -> "Board":
        return self._replace(world=PLANE, sizing=Sizing.OPEN)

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
