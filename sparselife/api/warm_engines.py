"""A stepped board keeps its engines, so that stepping it again is quick. Only the latest few do."""

import weakref
from collections import deque

from sparselife.engines.stepper import Stepper

_MOST_WARM = 4


class WarmStepper:
    def __init__(self, stepper: Stepper | None = None) -> None:
        self._held = [stepper] if stepper else []
        if stepper:
            _latest.append(weakref.ref(self))
            while len(_latest) > _MOST_WARM:
                if oldest := _latest.popleft()():
                    oldest.take()

    def take(self) -> Stepper:
        try:
            return self._held.pop()  # in one move, so two threads never share it
        except IndexError:
            return Stepper()


_latest: "deque[weakref.ref[WarmStepper]]" = deque()
