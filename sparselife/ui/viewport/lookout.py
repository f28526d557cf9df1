"""Finds out when the board will settle, by running ahead of the screen in a thread."""

import threading
from contextlib import AbstractContextManager, nullcontext, suppress

from sparselife.engines.controls import Controls, ShowProgress
from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.operations.settle import Forecast, forecast, limit_with_laps
from sparselife.session.session import Session
from sparselife.support.cancellation import Cancellation, Cancelled

_BETWEEN_LOOKS = 50_000  # generations of play, after a look that decided nothing


class Lookout:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._origin: Board | None = None
        self._next_look = 0
        self._look: object = None  # the one under way; any other is to stop
        self._found: tuple[object, Forecast] | None = None

    @property
    def forecast(self) -> Forecast | None:
        """About the board as it is now, if there is one yet."""
        found, is_current = self._found, self._origin is self._session.state.origin
        return found[1] if found and found[0] is self._look and is_current else None

    def tick(self) -> None:
        board, origin, found = self._session.board, self._session.state.origin, self.forecast
        is_undecided = found and found.settles_at is None and not found.grows
        if origin is not self._origin or (is_undecided and board.generation >= self._next_look):
            self._origin, self._look = origin, object()
            self._next_look = board.generation + _BETWEEN_LOOKS
            threading.Thread(target=self._work, args=(board, self._look), daemon=True).start()

    def stop(self) -> None:
        self._look = None

    def _work(self, board: Board, look: object) -> None:
        def check(done: int, news: str = "") -> None:
            if look is not self._look:
                raise Cancelled

        def progress(*_: object) -> AbstractContextManager[ShowProgress]:
            return nullcontext(check)

        controls = Controls(Stepper(memory=self._session.stepper.memory), progress, Cancellation())
        with suppress(Cancelled, LifeError):  # the player will meet the same error, and tell of it
            found = forecast(board, limit_with_laps(board.world), controls)
            check(0)
            self._found = look, found
