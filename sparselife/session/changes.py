"""Everything that `undo` brings back, and what each kind of change does to it."""

import os
from enum import Enum, auto
from typing import NamedTuple

from sparselife.model.board import Board
from sparselife.model.world import Sizing
from sparselife.operations.load import Choices

_NEW_BOARD = Board(sizing=Sizing.OPEN)


class Cause(Enum):
    LOAD = auto()
    RECALL = auto()  # a load of the kept drawing
    NEW = auto()  # noise, or an empty board in another world
    CLEAR = auto()
    DRAW = auto()  # the user's own work on the cells
    SETTING = auto()  # another world or rule
    LABEL = auto()
    TIME = auto()  # another generation

    @property
    def replaces_pattern(self) -> bool:
        return self in (Cause.LOAD, Cause.RECALL, Cause.NEW)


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
    replaced_drawing: tuple[Board, ...] = ()  # an unsaved drawing that a pattern took the place of
    own_files: frozenset[str] = frozenset()  # that this board came from or was saved to

    @property
    def blank(self) -> Board:
        """The empty board that `clear` and `random` start from."""
        blank = Board(world=self.board.world) if self.choices.world else _NEW_BOARD
        return blank._replace(rule=self.board.rule)

    @property
    def drawing(self) -> tuple[Board, ...]:
        """The last unsaved drawing: as it was left and, if it had been run on, as it was drawn."""
        if not (self.has_unsaved_edits and self.origin.cells):
            return self.replaced_drawing
        has_run_on = self.board.cells and self.board.generation != self.origin.generation
        return (self.board, self.origin) if has_run_on else (self.origin,)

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
            case Cause.CLEAR:  # the drawing at hand is thrown away on purpose
                replaced_drawing = self.replaced_drawing
            case Cause.RECALL:  # and must not overwrite the one that was asked for
                replaced_drawing = ()
            case _:
                replaced_drawing = self.drawing
        own_files = frozenset([board.notes.file.path] if board.notes.file else [])
        return State(board, change.origin or board, choices, False, replaced_drawing, own_files)

    def saved_to(self, path: str, holds_cells: bool) -> "State":
        return self._replace(
            own_files=self.own_files | {os.path.realpath(path)},
            has_unsaved_edits=self.has_unsaved_edits and not holds_cells,
        )
