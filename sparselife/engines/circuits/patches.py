"""Each cell as a small square of bits, one for each plane, in reading order.

That is how HashLife, which knows only bits, holds cells of many states.
"""

import operator
from functools import reduce

from sparselife.engines.circuits.circuit import circuit
from sparselife.engines.circuits.gates import Bits
from sparselife.engines.circuits.views import Move, Moved
from sparselife.model.rules.rule import Rule


def patch_side(rule: Rule) -> int:
    return 1 if rule.states == 2 else 2 if rule.plane_count <= 4 else 4


def step_patches(rule: Rule, bits: Bits, move: Move, corners: Bits) -> Bits:
    """One generation. `corners` has the first bit of every patch."""
    side = patch_side(rule)
    if side == 1:
        return circuit(rule)([Moved(bits, move)])[0]
    places = [(plane % side, plane // side) for plane in range(rule.plane_count)]

    def by_patches(bits: Bits, dx: int, dy: int) -> Bits:
        return move(bits, side * dx, side * dy)

    planes = circuit(rule)([Moved(move(bits, x, y) & corners, by_patches) for x, y in places])
    placed = (move(plane & corners, -x, -y) for plane, (x, y) in zip(planes, places, strict=True))
    return reduce(operator.or_, placed)


def corner_rows(side: int, width: int) -> list[int]:
    """The `corners` of a square of so many bits a side."""
    row = sum(1 << x for x in range(0, width, side))
    return [0 if y % side else row for y in range(width)]
