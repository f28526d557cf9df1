"""The definition in `tally`, as an engine."""

from sparselife.engines.base import Engine, Snapshot
from sparselife.engines.tally import next_generation
from sparselife.model.cells import Cells


class Tally(Engine):
    """Any rule in any world, at a cost that follows the population."""

    def _load(self, cells: Cells) -> None:
        self._live = frozenset(cells)

    def _advance(self, limit: int) -> int:
        with self.cancellation.allowed():  # one generation of a crowded board can take seconds
            live = next_generation(self._live, self.setting.rule, self.setting.world)
        self._live = live
        return 1

    def _read(self) -> Cells:
        return Cells.of(self._live)

    def population(self) -> int:
        return len(self._live)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._live)
