"""Finding a period from the cells themselves, where the population does not show it.

In WireWorld, for one, the population never changes.
"""

from math import isqrt

from sparselife.engines.stepper import Stepper
from sparselife.model.board import Board
from sparselife.model.cells import Cells


def period_up_to(longest: int, board: Board, stepper: Stepper) -> int | None:
    """The time after which the shape is back, wherever it is then.

    Some generations in a row are noted, and then only every so-manyth is compared with them.
    """
    stride, seen, age = isqrt(longest) + 1, dict[int, int](), 0
    while age <= longest + stride:
        if (key := _fingerprint(board.cells)) in seen:
            return age - seen[key]
        if age < stride:
            seen[key] = age
        step = 1 if age < stride else stride
        board, age = stepper.step(board, step), age + step
    return None


def _fingerprint(cells: Cells) -> int:
    if cells.bounds is None:
        return 0
    planes = (plane.aligned(cells.bounds) for plane in (cells.occupied, *cells.planes))
    # As text, since Python's hash of an integer repeats every 61 bits.
    return hash(tuple(frozenset((x, y, hex(bits)) for x, y, bits in p.blocks()) for p in planes))
