"""The values of the names in `kernels/given.py`, for one rule."""

import operator
from ctypes import c_uint8, c_uint16, c_uint32, sizeof
from functools import reduce
from typing import Any

from sparselife.engines.circuits.circuit import circuit
from sparselife.engines.circuits.gates import Bits
from sparselife.engines.circuits.patches import corner_rows, patch_side, step_patches
from sparselife.engines.circuits.views import Lines
from sparselife.jit.language import vector
from sparselife.model.rules.rule import Rule
from sparselife.model.transform import FLIPS


def given_by(rule: Rule) -> dict[str, Any]:
    side = patch_side(rule)
    highest = max(rule.states - 1, sum(box.area * abs(weight) for box, weight in rule.rectangles))
    tally = c_uint8 if highest < 1 << 7 else c_uint16 if highest < 1 << 15 else c_uint32

    def next_state(*rows: Any) -> tuple[Bits, ...]:
        return tuple(circuit(rule)([Lines(*plane) for plane in zip(*rows, strict=True)]))

    def next_square(rows: Bits) -> Bits:
        if rule.is_looked_up:
            return rows
        return step_patches(rule, rows, _along_lanes, rows.vector_of(corner_rows(side, 32)))

    return {
        "next_state": next_state,
        "next_square": next_square,
        "in_any_plane": lambda planes: reduce(operator.or_, planes),
        "planes": rule.plane_count,
        "tally_bits": 8 * sizeof(tally),
        "Tallies": vector(tally, 32),
        "is_mirrored": int(FLIPS["y"] in rule.symmetries),
        "patch_side": side,
        "is_looked_up": int(rule.is_looked_up),
    }


def _along_lanes(rows: Bits, dx: int, dy: int) -> Bits:
    rows = rows.lanes(rows, dy % 32, 32) if dy else rows
    return rows >> dx if dx > 0 else rows << -dx if dx else rows
