"""Cells as a file gives them, before they are put in a world."""

from typing import NamedTuple

from sparselife.errors import Notice
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Rule
from sparselife.model.world import Sizing, World

LABEL_FIELDS = frozenset({"name", "author", "comments"})


class Notes(NamedTuple):
    """What a file says about itself. Each text is one line, free of control characters."""

    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
    own: frozenset[str] = frozenset()  # the fields that the user gave, which no edit outdates
    file: "OwnFile | None" = None

    def after_edit(self) -> "Notes":
        """What a file said of its pattern may not be true of another."""
        return self.with_label_of(Notes())

    def with_label_of(self, other: "Notes") -> "Notes":
        """But for the fields that the user gave."""
        return self._replace(**{field: getattr(other, field) for field in LABEL_FIELDS - self.own})


class OwnFile(NamedTuple):
    """The file that a board came from, which a save must not replace with less."""

    path: str  # with no link in it
    as_read: "PatternFile"  # without the cells


class PatternFile(NamedTuple):
    cells: Cells = EMPTY  # counted from the world's middle cell, as Golly does
    rule: Rule | None = None
    world: World | None = None  # the grid that the file names, or the plane that it was saved from
    is_positioned: bool = False  # whether the file says where the cells go
    generation: int = 0
    notes: Notes = Notes()
    warnings: tuple[Notice, ...] = ()
    unread: tuple[str, ...] = ()  # what else the file holds, in words
    sizing: Sizing = Sizing.CHOSEN  # any other says that we saved it from the default torus
    frame: Box | None = None  # the grid as it was drawn, dead cells too, where the file shows that

    def as_drawn_in(self, world: World) -> Cells | None:
        """The cells in their places, if the file's grid is exactly as large as the world."""
        frame = self.frame
        if not frame or (frame.width, frame.height) != (world.width, world.height):
            return None
        cells = self.cells.shifted(-frame.left, -frame.top)
        return cells if world.covers(cells.bounds) else None

    def mismatch(self, rule: Rule) -> list[Notice]:
        """A warning, if the pattern was made for another rule."""
        if self.rule in (None, rule):
            return []
        return [Notice(f"the pattern is for {self.rule}, but the board's rule is {rule}")]
