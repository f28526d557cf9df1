"""Cells as NumPy arrays of states, indexed [y, x], and back. Both ways go through packed bits."""

import numpy as np
from numpy.typing import NDArray

from sparselife.model.cells import Cells, bitmap, layered
from sparselife.model.geometry import Box


def to_array(cells: Cells, box: Box) -> NDArray[np.uint8]:
    stride = bitmap.row_bytes(box.width)

    def bits(plane: Cells) -> NDArray[np.uint8]:
        rows = np.frombuffer(bitmap.pack(plane, box, stride), np.uint8).reshape(box.height, stride)
        return np.unpackbits(rows, axis=1, count=box.width, bitorder="little")

    states = bits(cells.occupied)
    for bit, plane in enumerate(cells.planes):
        states += bits(plane) << bit
    return states


def from_array(states: NDArray[np.uint8]) -> Cells:
    """Element [0, 0] is cell (0, 0)."""
    height, width = states.shape
    stride, box = bitmap.row_bytes(width), Box.at(0, 0, width, height)

    def plane(bits: NDArray[np.uint8]) -> Cells:
        rows = np.zeros((height, stride), np.uint8)
        rows[:, : -(-width // 8)] = np.packbits(bits, axis=1, bitorder="little")
        return bitmap.unpack(rows.tobytes(), stride, box)

    less_one = np.maximum(states, 1) - 1
    bits = range(int(less_one.max()).bit_length())
    return layered(plane(states), (plane(less_one >> bit & 1) for bit in bits))
