"""Random cells that are the same on every machine and in every version.

They come from SHAKE-256, which is a standard; Python's `random` promises no such thing.
"""

from sparselife.model.cells import Cells, bitmap
from sparselife.model.geometry import Box

_PRECISION = 16  # bits of the density


def noise(box: Box, density: float, seed: int | str) -> Cells:
    """Each cell of the box alive with this chance."""
    import hashlib

    stride = bitmap.row_bytes(box.width)
    size = stride * box.height
    threshold = round(density * (1 << _PRECISION))
    # From the density's last binary digit to its first: `|` with fair bits moves a chance half-way
    # to 1, and `&` half-way to 0.
    bits = (1 << 8 * size) - 1 if threshold >> _PRECISION else 0
    for digit in range(_PRECISION):
        is_one = threshold >> digit & 1
        if is_one or threshold & (1 << digit) - 1 > 0:
            stream = hashlib.shake_256(f"sparselife {seed} {digit}".encode()).digest(size)
            fair = int.from_bytes(stream, "little")
            bits = bits | fair if is_one else bits & fair
    return bitmap.unpack(bits.to_bytes(size, "little"), stride, box)


def in_random_states(cells: Cells, box: Box, states: int, seed: int) -> Cells:
    from sparselife.model.cells.states import from_state_up, layered

    bits = range((states - 2).bit_length())
    *low, top = (cells & noise(box, 0.5, f"{seed} plane {bit}") for bit in bits)
    return layered(cells, [*low, top - from_state_up(layered(cells, [*low, top]), states)])
