"""A rule as one function from planes of bits to their next generation.

This is the only description of a rule besides the tally's, for Python's integers and for kernels.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from sparselife.engines.circuits import counting, decay
from sparselife.engines.circuits.gates import Bits, Gates, View
from sparselife.engines.circuits.views import Move, Moved
from sparselife.model.rules.rule import LifeLike, Rule, SquareRule

Circuit = Callable[[Sequence[View]], Sequence[Bits]]


@lru_cache(64)
def gates_for(table: int) -> Gates:
    if gates := counting.design(table):
        return gates
    from sparselife.engines.circuits import synthesis

    return synthesis.design(table)


@lru_cache(64)
def circuit(rule: Rule) -> Circuit:
    if rule.is_table:
        return _table_circuit(rule)
    if rule.has_b0 and rule.states > 2:
        return _alternating_circuit(rule)
    lives = _lives(rule)
    if rule.states == 2:
        return lambda planes: (lives(planes[0]),)
    return lambda planes: decay.following(
        [plane.cell(0, 0) for plane in planes], lives(planes[0]), rule.states
    )


def _lives(rule: Rule) -> Callable[[Any], Bits]:
    """From the plane of the live cells to the next, as if there were only two states."""
    if isinstance(rule, SquareRule):
        return gates_for(rule.table)
    from sparselife.engines.circuits import range_sums
    from sparselife.model.rules.ranges import RangeRule

    assert isinstance(rule, RangeRule)
    return partial(range_sums.lives, rule)


def _alternating_circuit(rule: Rule) -> Circuit:
    from sparselife.model.rules.b0 import Alternating

    assert isinstance(rule, Alternating)
    from_even, from_odd = _lives(rule.even), _lives(rule.odd)
    return lambda planes: (from_odd(planes[1]), from_even(planes[0]))


def _table_circuit(rule: Rule) -> Circuit:
    from sparselife.engines.circuits import for_tables
    from sparselife.model.rules.trees import TreeRule

    assert isinstance(rule, TreeRule)
    if rule.is_looked_up:
        return partial(for_tables.down_tree, rule.tree)
    return partial(for_tables.wireworld, gates_for(LifeLike({1, 2}, ()).table))


@lru_cache(64)
def along_rows(stride: int) -> Move:
    """For rows laid end to end in an integer. The outermost cells come out wrong."""

    def move(bits: int, dx: int, dy: int) -> int:
        distance = dx + dy * stride
        return bits >> distance if distance >= 0 else bits << -distance

    return move


def step_rows(rule: Rule, planes: Sequence[int], stride: int) -> Sequence[int]:
    move = along_rows(stride)
    return circuit(rule)([Moved(plane, move) for plane in planes])
