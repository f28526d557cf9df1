"""Finds out when the board will settle, by running ahead of the screen in a thread."""

from contextlib import suppress
from functools import partial

from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.model.board import Board
from sparselife.session.session import Session
from sparselife.session.timeline import Forecast, forecast, limit_with_laps
from sparselife.ui.viewport.job import Job

_BETWEEN_LOOKS = 50_000  # generations of play, after a look that decided nothing


class Lookout:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._origin: Board | None = None
        self._next_look = 0
        self._job: Job[Forecast] | None = None

    @property
    def forecast(self) -> Forecast | None:
        """What will become of the board as it is now, if that is known yet."""
        with suppress(LifeError):  # the player will meet the same error, and tell of it
            if self._job and self._job.wait() and self._origin is self._session.state.origin:
                return self._job.value()
        return None

    def tick(self) -> None:
        board, origin, found = self._session.board, self._session.state.origin, self.forecast
        is_undecided = found and found.settles_at is None and not found.grows
        if origin is not self._origin or (is_undecided and board.generation >= self._next_look):
            self.stop()
            self._origin, self._next_look = origin, board.generation + _BETWEEN_LOOKS
            look = partial(forecast, board, limit_with_laps(board.world))
            self._job = Job(look, Stepper(memory=self._session.stepper.memory))

    def stop(self) -> None:
        if self._job:
            self._job.cancel()
        self._job = None
