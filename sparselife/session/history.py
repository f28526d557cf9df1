"""The past of a board, within a bounded amount of memory."""

from collections import deque
from typing import Generic, TypeVar

from sparselife.model.board import Board

T = TypeVar("T")

_MOST_BLOCKS = 400_000  # about 100 MB


class UndoStack(Generic[T]):
    """Forgets its oldest entries: after many small boards, or a few large ones."""

    _FEWEST, _MOST = 10, 1000

    def __init__(self) -> None:
        self._entries: deque[tuple[T, int]] = deque()
        self._blocks = 0

    def push(self, entry: T, board: Board) -> None:
        blocks = min(board.cells.block_count, _MOST_BLOCKS)
        self._entries.append((entry, blocks))
        self._blocks += blocks
        while len(self._entries) > (self._FEWEST if self._blocks > _MOST_BLOCKS else self._MOST):
            self._blocks -= self._entries.popleft()[1]

    def pop(self) -> T:
        entry, blocks = self._entries.pop()
        self._blocks -= blocks
        return entry

    def __bool__(self) -> bool:
        return bool(self._entries)


class Checkpoints:
    """Life cannot be run backwards, so going back means stepping again from an earlier board.

    These are kept close together in the recent past and ever further apart before it.
    """

    _FEWEST, _MOST = 3, 40

    def __init__(self, origin: Board) -> None:
        self.origin = origin
        self._boards = [origin]

    def add(self, board: Board) -> None:
        boards = [earlier for earlier in self._boards if earlier.generation < board.generation]
        boards.append(board)

        def loss(i: int) -> float:
            before, after = boards[i - 1].generation, boards[i + 1].generation
            return (after - before) / (board.generation - before)

        room = _MOST_BLOCKS // 4 // max(1, board.cells.block_count)
        while len(boards) > max(self._FEWEST, min(room, self._MOST)):
            del boards[min(range(1, len(boards) - 1), key=loss)]
        self._boards = boards

    def latest_by(self, generation: int) -> Board:
        return next(board for board in reversed(self._boards) if board.generation <= generation)
