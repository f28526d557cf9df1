"""The whole board as one Python integer, stepped by the rule's circuit."""

from sparselife.cells import Cells, bitmap
from sparselife.engines.circuit import step_rows
from sparselife.engines.framed import Frame, Framed
from sparselife.geometry import Box

_GHOSTS = 8  # copies of the far side beyond each joined edge: good for as many generations
_BYTES_PER_CELL = 5  # the circuit's wires are all alive at once
_MOST_CELLS = 1 << 26


class BigInt(Framed):
    @staticmethod
    def fits(box: Box, memory: int) -> bool:
        cells = 8 * _stride(box) * (box.height + 2 * _GHOSTS)
        return cells <= min(_MOST_CELLS, memory // _BYTES_PER_CELL)

    def _lay(self, cells: Cells, frame: Frame) -> None:
        box, stride = frame.box, _stride(frame.box)
        self._row = 8 * stride
        self._corner = _GHOSTS * self._row + _GHOSTS
        self._bits = int.from_bytes(bitmap.pack(cells, box, stride), "little") << self._corner
        # A side shorter than the border has too few cells to fill it.
        self._depth = min(_GHOSTS, box.width, box.height)
        self._inside = self._columns(0, box.width, box.height)
        self._west = self._columns(0, self._depth, box.height)
        self._east = self._west << box.width - self._depth

    def _columns(self, left: int, width: int, height: int) -> int:
        row = (((1 << width) - 1) << left).to_bytes(self._row // 8, "little")
        return int.from_bytes(row * height, "little") << self._corner

    def _run(self, limit: int) -> int:
        frame, rule = self._frame, self.setting.rule
        wraps = frame.wraps_x and frame.wraps_y
        # A dead edge must be cleared after every generation.
        generations = min(limit, self._depth) if wraps and frame.box.area < 1 << 23 else 1
        bits = self._with_ghosts(self._bits)
        for _ in range(generations):
            bits = step_rows(rule, bits, self._row)
        self._bits = bits & self._inside
        return generations

    def _with_ghosts(self, bits: int) -> int:
        box = self._frame.box
        if self._frame.wraps_x:
            bits |= (bits & self._west) << box.width | (bits & self._east) >> box.width
        if self._frame.wraps_y:
            lap = box.height * self._row
            first_rows = bits & (1 << (_GHOSTS + self._depth) * self._row) - 1
            bits |= first_rows << lap | bits >> lap
        return bits

    def cells(self) -> Cells:
        box, stride = self._frame.box, self._row // 8
        rows = (self._bits >> self._corner).to_bytes(stride * box.height, "little")
        return bitmap.unpack(rows, stride, box)

    def population(self) -> int:
        return self._bits.bit_count()

    def _contents(self) -> object:
        return self._bits


def _stride(box: Box) -> int:
    return bitmap.row_bytes(box.width + 2 * _GHOSTS)
