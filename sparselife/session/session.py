"""The board that the user is working on, with its history. Every change goes through here."""

from pathlib import Path
from typing import NamedTuple

from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.errors.notices import CrossedEdge, Notice
from sparselife.errors.remedies import RemoveEdges
from sparselife.model import placement
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY, Cells
from sparselife.model.geometry import Cell
from sparselife.model.placement import Choices
from sparselife.model.rule import Rule
from sparselife.model.world import DEFAULT_WORLD, World
from sparselife.operations import wrapping
from sparselife.session.history import Checkpoints, UndoStack
from sparselife.storage import autosave
from sparselife.storage.sources import Found
from sparselife.support.text import counted

EDGE_WARNING = CrossedEdge("the pattern crossed the edge of the default torus", RemoveEdges())

_NEW_BOARD = Board()


class State(NamedTuple):
    """Everything that `undo` brings back."""

    board: Board = _NEW_BOARD
    origin: Board = _NEW_BOARD  # at the last load or edit
    choices: Choices = Choices()
    minds_edge: bool = False  # a pattern is on the default torus, and has not yet gone over it
    has_unsaved_edits: bool = False
    own_files: frozenset[Path] = frozenset()  # that this board came from or was saved to
    displaced: tuple[Board, ...] = ()  # an unsaved drawing that a pattern took the place of

    @property
    def drawing(self) -> tuple[Board, ...]:
        """The last unsaved drawing: as it was left and, if it had been run on, as it was drawn."""
        if not (self.has_unsaved_edits and self.origin.cells):
            return self.displaced
        has_run_on = self.board.cells and self.board.generation != self.origin.generation
        return (self.board, self.origin) if has_run_on else (self.origin,)


class Session:
    """Methods that return a list return warnings."""

    def __init__(self) -> None:
        self.state = State()
        self.stepper = Stepper()
        self._undo: UndoStack[State] = UndoStack()
        self._redo: UndoStack[State] = UndoStack()
        self._gesture: object = None
        self._kept: tuple[Board, ...] = ()
        self._checkpoints = Checkpoints(self.board)

    @property
    def board(self) -> Board:
        return self.state.board

    @property
    def is_new(self) -> bool:
        """Whether there has been nothing on the board yet."""
        return not self.state.origin.cells and self.board.generation == 0

    def _commit(self, state: State, gesture: object = None) -> None:
        """Changes in a row with the same gesture, such as one drag, are undone together."""
        if state.board != self.board and (gesture is None or gesture is not self._gesture):
            self._undo.push(self.state, self.board)
            self._redo, self._gesture = UndoStack(), gesture
        self.state = state

    def _edit(self, board: Board, gesture: object = None) -> None:
        self._commit(self.state._replace(board=board, origin=board), gesture)

    def undo(self) -> None:
        self._travel(self._undo, self._redo, "undo")

    def redo(self) -> None:
        self._travel(self._redo, self._undo, "redo")

    def _travel(self, source: UndoStack[State], target: UndoStack[State], verb: str) -> None:
        if not source:
            raise LifeError(f"there is nothing to {verb}")
        target.push(self.state, self.board)
        self.state, self._gesture = source.pop(), None

    # Replacing the board

    def load(self, found: Found, ignores_size: bool = False) -> list[Notice]:
        choices = self.state.choices._replace(world=None) if ignores_size else self.state.choices
        board, warnings = placement.board_for(found.pattern, choices)
        origin = board
        if found.as_drawn and not warnings and board.world == found.pattern.world:
            origin, _ = placement.board_for(found.as_drawn, choices)
        is_default = board.world == DEFAULT_WORLD and not (choices.world or found.pattern.world)
        own_files = frozenset([found.path.resolve()] if found.path else [])
        # Whoever asks for the kept drawing does not want it overwritten by the one at hand.
        displaced = () if found.is_kept_drawing else self.state.drawing
        self._commit(State(board, origin, choices, is_default, False, own_files, displaced))
        return warnings

    def start_afresh(self, cells: Cells, chosen_world: World | None = None) -> None:
        """Other cells, at generation 0."""
        board = Board(cells, chosen_world or self.board.world, self.board.rule)
        choices = self.state.choices
        choices = choices._replace(world=chosen_world or choices.world)
        is_cleared = not cells and not chosen_world  # and so thrown away on purpose
        displaced = self.state.displaced if is_cleared else self.state.drawing
        self._commit(State(board, board, choices, displaced=displaced))

    # Edits

    def draw(self, cells: Cells, gesture: object = None) -> None:
        """Make these the live cells, as the user's own work."""
        self._edit(self.board._replace(cells=cells), gesture)
        self.state = self.state._replace(has_unsaved_edits=True)

    def place(self, cells: Cells, corner: Cell | None, without: Cells = EMPTY) -> list[Notice]:
        """Add cells, after taking away any that they are moved from."""
        state, world = self.state, self.board.world
        self.draw((state.board.cells - without) | placement.laid(cells, world, corner))
        is_default = world == DEFAULT_WORLD and not state.choices.world
        minds_edge = state.minds_edge or (is_default and not state.board.cells)
        placed = cells.moved_to(*corner) if corner else cells.centred_on(world.middle)
        has_crossed = minds_edge and not world.covers(placed.bounds)
        self.state = self.state._replace(minds_edge=minds_edge and not has_crossed)
        return [EDGE_WARNING] if has_crossed else []

    def set_world(self, world: World) -> None:
        self._edit(placement.resized(self.board, world))
        choices = self.state.choices._replace(world=world)
        self.state = self.state._replace(choices=choices, minds_edge=False)

    def set_rule(self, rule: Rule) -> None:
        self._edit(self.board._replace(rule=rule))
        self.state = self.state._replace(choices=self.state.choices._replace(rule=rule))

    # Time

    def move_to(self, board: Board, gesture: object = None) -> list[Notice]:
        """Take the board at another generation."""
        warnings = self.edge_warnings(board.generation - self.board.generation)
        self._commit(self.state._replace(board=board), gesture)
        self.remember(board)
        return warnings

    def remember(self, board: Board) -> None:
        """Keep a generation of this board, for `back` to start from."""
        self._current_checkpoints().add(board)

    def edge_warnings(self, generations: int) -> list[Notice]:
        """The one warning, if the next generations carry the pattern over the default edge."""
        board, box = self.board, self.board.world.box
        is_watched = self.state.minds_edge and generations > 0
        if not (is_watched and box and wrapping.leaves(board.cells, board.rule, box, generations)):
            return []
        self.state = self.state._replace(minds_edge=False)
        return [EDGE_WARNING]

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

    # Files

    def note_saved(self, path: Path, holds_cells: bool) -> None:
        self.state = self.state._replace(
            own_files=self.state.own_files | {path.resolve()},
            has_unsaved_edits=self.state.has_unsaved_edits and not holds_cells,
        )

    def keep_drawing(self) -> bool:
        """Keep unsaved edits for `load last`; say whether there were any new ones."""
        boards = self.state.drawing
        if not boards or boards == self._kept:
            return False
        autosave.keep(*(board.as_pattern() for board in boards))
        self._kept = boards
        return True
