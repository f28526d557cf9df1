"""The definitions in `tally` and `tallies`, as engines."""

from sparselife.engines.base import Engine, Snapshot
from sparselife.engines.tallies import next_states
from sparselife.model.cells import Cells


class Tally(Engine):
    """Any rule in any world, at a cost that follows the population."""

    def _load(self, cells: Cells) -> None:
        self._states = cells.states()

    def _advance(self, limit: int) -> int:
        with self.cancellation.allowed():  # one generation of a crowded board can take seconds
            states = next_states(self._states, self.setting.rule, self.setting.world)
        self._states = states
        return 1

    def _read(self) -> Cells:
        return Cells.in_states(self._states)

    def population(self) -> int:
        return len(self._states)

    def snapshot(self) -> Snapshot:
        return Snapshot(self._states)
