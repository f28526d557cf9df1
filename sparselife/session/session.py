"""The board that the user is working on, with its history. Every change goes through here."""

from typing import TYPE_CHECKING

from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.session.changes import Cause, Change, State
from sparselife.session.history import Checkpoints, UndoStack
from sparselife.support.text import counted

if TYPE_CHECKING:
    from sparselife.render.look import Look


class Session:
    def __init__(self) -> None:
        self.state = State()
        self.stepper = Stepper()
        self.look: Look | None = None  # until the user chooses one
        self._undo: UndoStack[State] = UndoStack()
        self._redo: UndoStack[State] = UndoStack()
        self._gesture: object = None
        self._causes: set[Cause] = set()
        self._checkpoints = Checkpoints(self.board)

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def is_new(self) -> bool:
        """Whether there has been nothing on the board yet."""
        return not self.state.origin.cells and self.board.generation == 0

    def apply(self, change: Change, gesture: object = None) -> None:
        """Changes in a row with the same gesture, such as one drag, are undone together."""
        is_new_gesture = gesture is None or gesture is not self._gesture
        if is_new_gesture and not change.board.looks_like(self.board):
            self._undo.push(self.state, self.board)
            self._redo, self._gesture = UndoStack(), gesture
        self.state = self.state.after(change)
        self._causes.add(change.cause)
        if change.cause is Cause.TIME:
            self.remember(change.board)

    def start_here(self) -> None:
        """What has been done so far is not to be undone, nor kept as the user's drawing."""
        self._undo, self._redo = UndoStack(), UndoStack()
        self.state = self.state._replace(has_unsaved_edits=False, replaced_drawings=())

    def note_causes(self) -> set[Cause]:
        """A set that gains the cause of each change, until another is asked for."""
        self._causes = set()
        return self._causes

    def undo(self) -> None:
        self._travel(self._undo, self._redo, "undo")

    def redo(self) -> None:
        self._travel(self._redo, self._undo, "redo")

    def _travel(self, source: UndoStack[State], target: UndoStack[State], verb: str) -> None:
        if not source:
            raise LifeError(f"there is nothing to {verb}")
        target.push(self.state, self.board)
        self.state, self._gesture = source.pop(), None

    def remember(self, board: Board) -> None:
        """Keep a generation of this board, for `back` to start from."""
        self._current_checkpoints().add(board)

    def checkpoint_for(self, generation: int) -> Board:
        """A board from which stepping leads to this generation."""
        first = self.state.origin.generation
        if generation < first:
            reach = self.board.generation - first
            when = f"{counted(reach, 'generation')} ago" if reach else "in this generation"
            raise LifeError(f"the last load or edit was {when}; `undo` goes further back")
        if generation >= self.board.generation:
            return self.board
        return self._current_checkpoints().latest_by(generation)

    def _current_checkpoints(self) -> Checkpoints:
        if self._checkpoints.origin is not self.state.origin:
            self._checkpoints = Checkpoints(self.state.origin)
        return self._checkpoints
