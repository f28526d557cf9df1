"""The values of the names in `kernels/given.py`, for one rule."""

from typing import Any

from sparselife.engines.circuits.circuit import Lines, Moved, circuit
from sparselife.engines.circuits.gates import Bits
from sparselife.model.rules.rule import Rule


def given_by(rule: Rule) -> dict[str, Any]:
    def next_state(*rows: Any) -> tuple[Bits, ...]:
        return tuple(circuit(rule)([Lines(*plane) for plane in zip(*rows, strict=True)]))

    def next_square(rows: Bits) -> Bits:
        return circuit(rule)([Moved(rows, _along_lanes)])[0]

    return {"next_state": next_state, "next_square": next_square, "planes": 1}


def _along_lanes(rows: Bits, dx: int, dy: int) -> Bits:
    rows = rows.lanes(rows, dy % 32, 32) if dy else rows
    return rows >> dx if dx > 0 else rows << -dx if dx else rows
