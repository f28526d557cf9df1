"""Everything that `undo` brings back, and what each kind of change does to it."""

import os
from enum import Enum, auto
from typing import NamedTuple

from sparselife.model.board import Board
from sparselife.model.world import Sizing
from sparselife.operations.load import Choices
from sparselife.storage.autosave import NAMES, Drawing

_NEW_BOARD = Board(sizing=Sizing.OPEN)


class Cause(Enum):
    LOAD = auto()
    NEW = auto()  # noise, or an empty board in another world
    CLEAR = auto()
    DRAW = auto()  # the user's own work on the cells
    SETTING = auto()  # another world or rule
    LABEL = auto()
    TIME = auto()  # another generation

    @property
    def replaces_pattern(self) -> bool:
        return self in (Cause.LOAD, Cause.NEW)


class Change(NamedTuple):
    cause: Cause
    board: Board
    choices: Choices | None = None  # if the user has made others
    origin: Board | None = None  # an earlier generation that was loaded with it


class State(NamedTuple):
    board: Board = _NEW_BOARD
    origin: Board = _NEW_BOARD  # at the last load or edit
    choices: Choices = Choices()
    has_unsaved_edits: bool = False
    replaced_drawings: tuple[Drawing, ...] = ()  # unsaved ones that a pattern took the place of
    own_files: frozenset[str] = frozenset()  # that this board came from or was saved to
    identity: object = None  # of the drawing: another for each pattern that is loaded

    @property
    def blank(self) -> Board:
        """The empty board that `clear` and `random` start from."""
        blank = Board(world=self.board.world) if self.choices.world else _NEW_BOARD
        return blank._replace(rule=self.board.rule)

    @property
    def drawings(self) -> tuple[Drawing, ...]:
        """The last unsaved drawings, oldest first."""
        if not (self.has_unsaved_edits and self.origin.cells):
            return self.replaced_drawings
        has_run_on = self.board.cells and self.board.generation != self.origin.generation
        boards = (self.board, self.origin) if has_run_on else (self.origin,)
        return (*self.replaced_drawings, Drawing(self.identity, boards))[-len(NAMES) :]

    def after(self, change: Change) -> "State":
        board, choices = change.board, change.choices or self.choices
        match change.cause:
            case Cause.TIME:
                return self._replace(board=board)
            case Cause.LABEL:
                return self._replace(board=board, origin=self.origin._replace(notes=board.notes))
            case Cause.SETTING:
                return self._replace(board=board, origin=board, choices=choices)
            case Cause.DRAW:
                return self._replace(board=board, origin=board, has_unsaved_edits=True)
        # `clear` throws the drawing at hand away on purpose.
        replaced = self.replaced_drawings if change.cause is Cause.CLEAR else self.drawings
        own_files = frozenset([board.notes.file.path] if board.notes.file else [])
        return State(board, change.origin or board, choices, False, replaced, own_files, object())

    def saved_to(self, path: str, holds_cells: bool) -> "State":
        return self._replace(
            own_files=self.own_files | {os.path.realpath(path)},
            has_unsaved_edits=self.has_unsaved_edits and not holds_cells,
        )
