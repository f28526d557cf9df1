"""A pattern as it is followed, with the population of every generation so far."""

from __future__ import annotations

from array import array
from typing import TYPE_CHECKING

from sparselife.analysis.objects.clusters import MAX_RANGE, Cluster, clusters
from sparselife.engines.base import Setting
from sparselife.engines.catalogue import TILES
from sparselife.engines.recorder import Recorder
from sparselife.model.cells import Cells

if TYPE_CHECKING:
    from sparselife.analysis.native import NativeHistory

_UNWATCHED_RUN = 256  # generations, where it costs too much to watch for a period on the way
_MOST_TO_SORT_IN_PYTHON = 20_000  # cells times generations


class PopulationHistory:
    def __init__(self, setting: Setting, expected: int = 0) -> None:
        self.setting, self.recorder = setting, Recorder(setting, expected)
        self.populations = array("q", [0])  # from the start until now
        self._native: NativeHistory | None = None

    def start(self, cells: Cells) -> None:
        self.recorder.load(cells)
        self.populations = array("q", [cells.population])

    @property
    def age(self) -> int:
        return len(self.populations) - 1

    def cells(self) -> Cells:
        return self.recorder.cells()

    def run(self, generations: int) -> None:
        self.populations += self.recorder.record(generations)

    def run_until_periodic(self, most: int) -> None:
        """To about where the population starts to repeat; or only some way towards that."""
        if native := self._shortcuts():
            self.populations += native.run_until_periodic(most)
        else:
            self.run(min(most, _UNWATCHED_RUN))

    def clusters(self, span: int) -> list[Cluster] | None:
        """Run on, and give the cells from before that in groups that kept apart all the while."""
        if self.setting.rule.range > MAX_RANGE:
            self.run(span)
            return None
        if self.populations[-1] * span > _MOST_TO_SORT_IN_PYTHON:
            self.recorder.prefer(TILES)
        if native := self._shortcuts():
            populations, found = native.clusters(span)
            self.populations += populations
            self.run(span - len(populations))
            return found
        before = area = self.cells()
        for _ in range(span):
            self.run(1)
            area |= self.cells()
        return list(clusters(before.states(), set(area), *self.setting[:2]))

    def _shortcuts(self) -> NativeHistory | None:
        engine = self.recorder.engine()
        if self._native is None or self._native.tiles is not engine:
            self._native = None
            if self.recorder.engine_name == TILES.name:
                from sparselife.analysis.native import shortcuts_for

                self._native = shortcuts_for(engine)
        return self._native
