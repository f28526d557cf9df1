"""The whole board as one Python integer, stepped by the rule's circuit."""

from contextlib import nullcontext
from functools import cache

from sparselife.engines import costs
from sparselife.engines.circuits.circuit import step_rows
from sparselife.engines.framed import Frame, Framed
from sparselife.model.cells import Cells, bitmap
from sparselife.model.geometry import Box

_GHOSTS = 8  # copies of the far side beyond each joined edge: good for as many generations
_BAND_BYTES = 1 << 18


class BigInt(Framed):
    fits = staticmethod(costs.bigint_fits)

    def _lay(self, cells: Cells, frame: Frame) -> None:
        _keep_freed_memory()
        box, stride = frame.box, _stride(frame.box)
        self._row = 8 * stride
        self._size = stride * box.height
        self._band_size = stride * max(_BAND_BYTES // stride, 16 * _GHOSTS)
        self._corner = _GHOSTS * self._row + _GHOSTS
        self._bits = int.from_bytes(bitmap.pack(cells, box, stride), "little") << self._corner
        # A side shorter than the border has too few cells to fill it.
        self._depth = min(_GHOSTS, box.width, box.height)
        self._inside = self._columns(0, box.width, box.height)
        self._west = self._columns(0, self._depth, box.height)
        self._east = self._west << box.width - self._depth
        # Beyond a dead edge nothing may live, not even between two refreshes of the ghosts.
        self._live_masks = self._bands(self._with_ghosts(self._inside))

    def _columns(self, left: int, width: int, height: int) -> int:
        row = (((1 << width) - 1) << left).to_bytes(self._row // 8, "little")
        return int.from_bytes(row * height, "little") << self._corner

    def _run(self, limit: int) -> int:
        generations = min(limit, self._depth)
        with self.cancellation.allowed() if len(self._live_masks) > 1 else nullcontext():
            bands = self._bands(self._with_ghosts(self._bits))
            for index, mask in enumerate(self._live_masks):
                for _ in range(generations):
                    bands[index] = step_rows(self.setting.rule, bands[index], self._row) & mask
        self._bits = self._joined(bands) & self._inside
        return generations

    def _bands(self, bits: int) -> list[int]:
        """Pieces that fit in the processor's cache, each with ghost rows from its neighbours."""
        size, ghosts = self._band_size, _GHOSTS * self._row // 8
        if size >= self._size:
            return [bits]
        data = bits.to_bytes(self._size + 2 * ghosts, "little")
        starts = range(0, self._size, size)
        return [int.from_bytes(data[i : i + size + 2 * ghosts], "little") for i in starts]

    def _joined(self, bands: list[int]) -> int:
        size, ghosts = self._band_size, _GHOSTS * self._row // 8
        if len(bands) == 1:
            return bands[0]
        pieces = (band.to_bytes(size + 2 * ghosts, "little")[ghosts:-ghosts] for band in bands)
        return int.from_bytes(b"".join([bytes(ghosts), *pieces]), "little")

    def _with_ghosts(self, bits: int) -> int:
        box = self._frame.box
        if self._frame.wraps_x:
            bits |= (bits & self._west) << box.width | (bits & self._east) >> box.width
        if self._frame.wraps_y:
            lap = box.height * self._row
            first_rows = bits & (1 << (_GHOSTS + self._depth) * self._row) - 1
            bits |= first_rows << lap | bits >> lap
        return bits

    def _read(self) -> Cells:
        box, stride = self._frame.box, self._row // 8
        rows = (self._bits >> self._corner).to_bytes(stride * box.height, "little")
        return bitmap.unpack(rows, stride, box)

    def population(self) -> int:
        return self._bits.bit_count()

    def _contents(self) -> object:
        return self._bits


def _stride(box: Box) -> int:
    return bitmap.row_bytes(box.width + 2 * _GHOSTS)


@cache
def _keep_freed_memory() -> None:
    """glibc hands the circuit's wires back to the system after each generation, and must then
    fault them in again, until it has once seen a large block freed."""
    bytes(1 << 24)
