"""One dial, from slow motion to many generations a frame."""

from __future__ import annotations

from typing import NamedTuple


class Speed(NamedTuple):
    delay: int = 50  # milliseconds a frame
    step: int = 1  # generations a frame

    def faster(self) -> Speed:
        return next((speed for speed in _DIAL if speed._rank > self._rank), self)

    def slower(self) -> Speed:
        return next((speed for speed in reversed(_DIAL) if speed._rank < self._rank), self)

    @property
    def _rank(self) -> tuple[int, int]:
        return self.step, -self.delay

    def __str__(self) -> str:
        if self.step == 1:
            return f"{self.delay} ms"
        return f"step {self.step}" if self.step < 10_000 else f"step 2^{self.step.bit_length() - 1}"


_DELAYS = (2000, 1000, 500, 250, 100, 50, 30, 15)
_POWERS = (1, 2, 3, *range(4, 64, 2), *range(64, 257, 8))
_DIAL = [*map(Speed, _DELAYS), *(Speed(_DELAYS[-1], 1 << power) for power in _POWERS)]
