"""Cells as rows of bytes, a state to a byte, and back."""

from collections.abc import Iterable, Iterator

from sparselife.model.cells import Cells, bitmap, block, layered
from sparselife.model.geometry import Box

Stretch = tuple[int, int, bytes]  # x, y, and the states of one row from there on

_AS_BYTES = bytes.maketrans(b"01", b"\0\1")
# Tables that translate states to the digits of a plane: of the occupied cells, then of each bit.
_DIGITS = [
    b"0" + b"1" * 255,
    *(b"0" + bytes(b"01"[less_one >> bit & 1] for less_one in range(255)) for bit in range(8)),
]


def pack(cells: Cells, box: Box, stride: int) -> bytes:
    """Return the box's rows, `stride` bytes each, which is a whole number of blocks."""

    def spread(plane: Cells) -> int:
        return _spread(int.from_bytes(bitmap.pack(plane, box, stride // 8), "little"))

    states = spread(cells.occupied) + sum(spread(p) << k for k, p in enumerate(cells.planes) if p)
    return states.to_bytes(stride * box.height, "little")


def unpack(data: bytes, stride: int, box: Box, states: int) -> Cells:
    """Return the cells of packed rows, under a rule of so many states."""
    backwards = data[::-1]
    occupied, *planes = (
        bitmap.unpack(
            int(backwards.translate(digits), 2).to_bytes(len(data) // 8, "little"), stride // 8, box
        )
        for digits in _DIGITS[: plane_count(states)]
    )
    return layered(occupied, planes)


def plane_count(states: int) -> int:
    """Return how many planes so many states take, counting that of the occupied cells."""
    return 1 + (states - 2).bit_length()


def rows(cells: Cells, box: Box) -> list[bytes]:
    stride = 8 * bitmap.row_bytes(box.width)
    data = pack(cells, box, stride)
    return [data[start : start + box.width] for start in range(0, len(data), stride)]


def from_stretches(stretches: Iterable[Stretch]) -> Cells:
    listed = [stretch for stretch in stretches if stretch[2]]
    highest = max((max(states) for _, _, states in listed), default=0)
    occupied, *planes = (
        bitmap.from_stretches((x, y, int(row[::-1].translate(digits), 2)) for x, y, row in listed)
        for digits in _DIGITS[: plane_count(max(2, highest + 1))]
    )
    return layered(occupied, planes)


def stretches(cells: Cells) -> Iterator[Stretch]:
    """Yield the cells as stretches, in reading order. None starts or ends with state 0."""
    planes = [bitmap.stretches(plane) for plane in cells.planes]
    heads = [next(plane, None) for plane in planes]
    for left, y, bits in bitmap.stretches(cells):
        length, states = bits.bit_length(), _spread(bits)
        for k, plane in enumerate(planes):
            while (
                (head := heads[k])
                and head[1] == y
                and head[0] + block.lowest(head[2]) < left + length
            ):
                x, _, more = head
                # A plane's blocks may lie otherwise, so that its stretch begins or ends outside.
                inside = more << x - left if x >= left else more >> left - x
                states += _spread(inside & (1 << length) - 1) << k
                beyond = inside >> length
                heads[k] = (left + length, y, beyond) if beyond else next(plane, None)
        blank = block.lowest(bits)
        yield left + blank, y, states.to_bytes(length, "little")[blank:]


def _spread(bits: int) -> int:
    """Return the number that has a byte for each of these bits."""
    return int.from_bytes(f"{bits:b}".encode().translate(_AS_BYTES), "big")
