"""What `PopulationHistory` can do much sooner while the tile engine has the cells."""

import ctypes
from array import array
from typing import Any

from sparselife import jit
from sparselife.analysis import kernel as history_kernel
from sparselife.analysis.objects.clusters import Cluster, with_states
from sparselife.engines.base import Engine
from sparselife.engines.tiles.engine import Tiles
from sparselife.jit import memory
from sparselife.model.cells import block


class NativeHistory:
    """Both methods give the populations that they pass, and end early if the tiles run out."""

    def __init__(self, tiles: Tiles) -> None:
        self.tiles = tiles
        self._kernel = jit.compiled(history_kernel.__name__, tiles.setting.rule)
        self._layers: list[Any] = []  # two sets of cells, tile by tile; empty between calls

    def run_until_periodic(self, most: int) -> "array[int]":
        populations = memory.words(most + 1)
        made = self._kernel.until_periodic(self.tiles.plane, most, memory.address(populations))
        self.tiles.was_advanced()
        return populations[:made]

    def clusters(self, span: int) -> "tuple[array[int], list[Cluster] | None]":
        plane, kernel, populations = self.tiles.plane, self._kernel, memory.words(span + 1)
        rows = block.SIDE * (plane.capacity + 1)
        if not self._layers or len(self._layers[0]) != rows:
            self._layers = [memory.zeroed(ctypes.c_uint32, rows) for _ in range(2)]
        rule = self.tiles.setting.rule
        states = self.tiles.cells().states() if rule.states > 2 else None
        made = kernel.trace(plane, span, memory.address(populations), *self._layers)
        self.tiles.was_advanced()
        if made < span:
            self._layers = []
            return populations[:made], None
        size = kernel.finish_trace(plane, self._layers[1])
        stack, out = memory.words(3 * size + 3), memory.words(5 * size + 1)
        end = kernel.list_clusters(plane, *self._layers, memory.address(stack), memory.address(out))
        found, start, (left, top) = [], 0, self.tiles.corner
        while start < end:
            x, y, count = out[start : start + 3]
            start += 3 + 2 * count
            found.append((left + x, top + y, out[start - 2 * count : start].tobytes()))
        return populations[:span], [
            with_states(each, states, rule) for each in found
        ] if states else found


def shortcuts_for(engine: Engine) -> NativeHistory | None:
    """There are none if it steps a torus, as copies on the plane."""
    return NativeHistory(engine) if isinstance(engine, Tiles) else None
