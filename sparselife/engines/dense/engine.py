"""The engine for busy boards: every cell, every generation, a vector at a time."""

import ctypes

from sparselife import jit
from sparselife.engines import costs
from sparselife.engines.base import EngineConfig
from sparselife.engines.circuits.circuit import cells_of, planes_of
from sparselife.engines.dense import Frame, Framed, kernel
from sparselife.engines.dense.kernel import LANES, Grid, Words
from sparselife.jit import memory
from sparselife.model.cells import Cells, bitmap
from sparselife.model.geometry import Box

_WORD = 8
_SPARE_WORDS = LANES  # a ghost row is read from the word before it; a whole chunk stays aligned
_BYTES_PER_SLICE = 1 << 22


class Dense(Framed):
    fits = staticmethod(costs.dense_fits)

    def __init__(self, config: EngineConfig) -> None:
        super().__init__(config)
        self._kernel = jit.compiled(kernel.__name__, config.rule)

    def _lay(self, cells: Cells, frame: Frame) -> None:
        box, stride, planes = frame.box, _stride(frame.box), planes_of(cells, self.config.rule)
        margin = stride + _SPARE_WORDS  # a ghost row
        size = stride * box.height + 2 * margin  # of a plane
        buffers = [memory.zeroed(ctypes.c_uint64, size * len(planes)) for _ in range(2)]
        now, following = (ctypes.cast(ctypes.addressof(b) + margin * _WORD, Words) for b in buffers)
        self._grid = Grid(now, following, box.width, box.height, stride, size, *frame[1:3])
        for plane, address in zip(planes, self._addresses(), strict=True):
            rows = bitmap.pack(plane, box, stride * _WORD)
            ctypes.memmove(address, rows, len(rows))
        self._buffers, self._size = buffers, len(rows) * len(planes)
        # A power of two, so that a repeat is seen soon whatever its period; and, on all but the
        # largest boards, long enough that looking for one costs little.
        self._slice = 1 << (_BYTES_PER_SLICE // self._size).bit_length()
        if self._size <= 2 * _BYTES_PER_SLICE:
            self._slice = min(max(self._slice, 32), 512)

    def _run(self, limit: int) -> int:
        generations = min(limit, self._slice)
        self._kernel.advance(self._grid, generations)
        return generations

    def population(self) -> int:
        return int(self._kernel.population(self._grid))

    def _read(self) -> Cells:
        stride, box = self._grid.stride * _WORD, self._frame.box
        return cells_of([bitmap.unpack(rows, stride, box) for rows in self._contents()])

    def _contents(self) -> list[bytes]:
        size = self._grid.stride * self._grid.height * _WORD
        return [ctypes.string_at(address, size) for address in self._addresses()]

    def _addresses(self) -> list[int]:
        first, step = ctypes.addressof(self._grid.now.contents), self._grid.size * _WORD
        return [first + plane * step for plane in range(self.config.rule.plane_count)]


def _stride(box: Box) -> int:
    """Return a row's words: whole chunks, and one for the east ghost and the next west ghost."""
    return (-(-box.width // (64 * LANES)) + 1) * LANES
