"""Cells as rows of bits and as long runs, and back. In a row, bit 0 is the leftmost cell."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

from sparselife.model.cells import EMPTY, Cells, block
from sparselife.model.cells.tree import CORNERS, Nodes, Quad
from sparselife.model.geometry import Box, Cell

Stretch = tuple[int, int, int]  # x, y, and the bits of one row from there on
Run = tuple[int, int, int]  # the first x, the x after the last, and y; none is negative

_WORD = block.SIDE // 8  # bytes in one row of a block


def row_bytes(width: int) -> int:
    """Return the length of a packed row, which is a whole number of blocks."""
    return -(-width // block.SIDE) * _WORD


def pack(cells: Cells, box: Box, stride: int) -> bytes:
    """Return the box's rows, `stride` bytes each."""
    columns = stride // _WORD
    strip = columns * block.SIDE
    words = array("I", bytes(_WORD)) * (strip * -(-box.height // block.SIDE))
    for column, row, bits in cells.occupied.aligned(box).blocks():
        start = row * strip + column
        words[start : (row + 1) * strip : columns] = _words(bits)
    return memoryview(words)[: columns * box.height].tobytes()


def unpack(rows: bytes, stride: int, box: Box) -> Cells:
    """Return the cells of packed rows. Bits beyond the box's right edge are ignored."""
    columns = stride // _WORD
    strip = columns * block.SIDE
    words = array("I", rows)
    blocks = {}
    for column in range(row_bytes(box.width) // _WORD):
        width = min(block.SIDE, box.width - column * block.SIDE)
        inside = block.mask(Box.at(0, 0, width, block.SIDE))
        for row, start in enumerate(range(column, len(words), strip)):
            if bits := int.from_bytes(words[start : start + strip : columns], "little") & inside:
                blocks[column, row] = bits
    return Cells.from_blocks(blocks, box.left, box.top)


def digit_rows(cells: Cells, box: Box) -> list[str]:
    """Return the box's rows, each as a text of 0 and 1."""
    stride = row_bytes(box.width)
    packed = pack(cells, box, stride)
    return [
        digits(int.from_bytes(packed[start : start + stride], "little"), box.width)
        for start in range(0, len(packed), stride)
    ]


def digits(bits: int, width: int = 0) -> str:
    return f"{bits:0{width}b}"[::-1]


def from_digits(text: str | bytes) -> int:
    return int(text[::-1], 2) if text else 0


def from_stretches(stretches: Iterable[Stretch]) -> Cells:
    """Return the cells of the stretches, at a cost that does not grow with their distance."""
    blocks: defaultdict[Cell, array[int]] = defaultdict(_words(0).__copy__)
    level, side = block.LEVEL, block.SIDE
    for x, y, bits in stretches:
        first, row, line = x >> level, y >> level, y % side
        bits <<= x % side
        if bits >> side == 0:
            if bits:
                blocks[first, row][line] |= bits
            continue
        packed = bits.to_bytes(row_bytes(bits.bit_length()), "little")
        for column, word in enumerate(array("I", packed), first):
            if word:
                blocks[column, row][line] |= word
    return Cells.from_blocks({at: int.from_bytes(words, "little") for at, words in blocks.items()})


def stretches(cells: Cells) -> Iterator[Stretch]:
    """Yield the cells as stretches, in reading order. Within a row, they never touch."""
    strips: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for column, row, bits in cells.blocks():
        strips[row][column] = bits
    for row in sorted(strips):
        groups: list[tuple[int, array[int]]] = []  # of blocks that stand side by side
        for column, bits in sorted(strips[row].items()):
            if column - 1 not in strips[row]:
                groups.append((cells.left + column * block.SIDE, array("I")))
            groups[-1][1].extend(_words(bits))
        for line in range(block.SIDE):
            for x, words in groups:
                if bits := int.from_bytes(words[line :: block.SIDE], "little"):
                    yield x, cells.top + row * block.SIDE + line, bits


def in_reading_order(cells: Cells) -> Iterator[Cell]:
    for left, y, bits in stretches(cells):
        yield from ((x, y) for x, digit in enumerate(digits(bits), left) if digit == "1")


def from_runs(runs: list[Run]) -> Cells:
    if not runs:
        return EMPTY
    nodes, known = Nodes(), dict[tuple[int, tuple[Run, ...]], Quad]()

    def square(level: int, inside: tuple[Run, ...]) -> Quad:
        """Build a quad. Where runs pass right through, its equal halves are built once."""
        if not inside:
            return 0
        if level == block.LEVEL:
            return sum((1 << end) - (1 << x) << y * block.SIDE for x, end, y in inside)
        if (level, inside) not in known:
            half = 1 << level - 1
            quarters = []
            for left, top in ((dx * half, dy * half) for dx, dy in CORNERS):
                part = [
                    (max(x - left, 0), min(end - left, half), y - top)
                    for x, end, y in inside
                    if top <= y < top + half and x < left + half and end > left
                ]
                quarters.append(square(level - 1, tuple(part)))
            known[level, inside] = nodes[tuple(quarters)]
        return known[level, inside]

    level = max(block.LEVEL, max(max(end, y) for _, end, y in runs).bit_length())
    return Cells(square(level, tuple(runs)), level)


def _words(bits: int) -> "array[int]":
    return array("I", bits.to_bytes(block.BYTES, "little"))
