"""What the turns so far have shown about one pattern, since it was last edited."""

from collections.abc import Mapping
from typing import NamedTuple

_MIN_SAMPLE_SECONDS = 0.5  # a turn this long overrules an estimate that was too hopeful


class Work(NamedTuple):
    seconds: float = 0.0
    generations: int = 0

    @property
    def pace(self) -> float:
        """Seconds a generation."""
        return self.seconds / max(self.generations, 1)

    def plus(self, more: "Work") -> "Work":
        return Work(self.seconds + more.seconds, self.generations + more.generations)


class Measurements(NamedTuple):
    total: Work = Work()
    leaping_seconds: float = 0.0  # HashLife's part of the total
    engine: str | None = None  # of the last turn
    last_turn: Work = Work()
    streak: Work = Work()  # all that engine's turns in a row
    paces: Mapping[str, float] = {}  # of each steady engine, in its last long turn

    def after(self, engine: str, leaps: bool, work: Work) -> "Measurements":
        is_sample = not leaps and work.seconds > _MIN_SAMPLE_SECONDS
        return Measurements(
            self.total.plus(work),
            self.leaping_seconds + leaps * work.seconds,
            engine,
            work,
            self.streak.plus(work) if engine == self.engine else work,
            {**self.paces, engine: work.pace} if is_sample else self.paces,
        )
