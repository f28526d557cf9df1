"""Generations: a cell that dies counts up through the higher states, and then is gone."""

import operator
from collections.abc import Sequence
from functools import reduce

from sparselife.engines.circuits.gates import Bits, without


def following(planes: Sequence[Bits], lives: Bits, states: int) -> list[Bits]:
    """`lives` has the cells that would be alive next if no cell were dying."""
    alive, *ages = planes
    dying = reduce(operator.or_, ages)
    oldest = reduce(operator.and_, (age for bit, age in enumerate(ages) if states - 2 >> bit & 1))
    result, carry = [without(lives, dying)], dying | without(alive, lives)
    for age in ages:
        result.append(without(age ^ carry, oldest))
        carry &= age
    return result
