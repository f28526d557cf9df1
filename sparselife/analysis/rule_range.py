"""The isotropic rules in which a pattern goes through the very same phases.

Such a rule is 102 transitions: a birth or a survival for each of Hensel's classes. One that occurs
and gives a live cell is required, one that gives a dead cell is forbidden, and the rest are free.
"""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from sparselife.engines.tallies import weighted_tally
from sparselife.model.cells import Cells
from sparselife.model.rules import CENTRE, LIFE
from sparselife.model.rules.notations.square import Class, class_of, classes_in, written
from sparselife.model.world import PLANE

Transition = tuple[bool, Class]  # whether the cell is alive, and how its neighbours lie


class RuleRange(NamedTuple):
    required: frozenset[Transition]
    forbidden: frozenset[Transition]

    @property
    def ends(self) -> tuple[str, str]:
        """The minimum and the maximum rule."""
        every = frozenset(product((False, True), classes_in("012345678")))
        return _name(self.required), _name(every - self.forbidden)

    @property
    def life_like(self) -> "RuleRange | None":
        """The range of those rules in which only the number of neighbours counts."""
        required, forbidden = (
            frozenset((state, name) for state, each in half for name in classes_in(each[0]))
            for half in self
        )
        return None if required & forbidden else RuleRange(required, forbidden)


def rule_range(phases: Sequence[Cells]) -> RuleRange | None:
    """Return the rules that lead from each phase to the next; None if no isotropic one does."""
    living, dying = set[int](), {0}  # empty space occurs, too
    for before, after in pairwise(map(set, phases)):
        # Life's tally is the whole 3×3 square, as a number.
        for cell, square in weighted_tally(dict.fromkeys(before, 1), LIFE, PLANE).items():
            (living if cell in after else dying).add(square)
    required, forbidden = (
        frozenset((bool(square & CENTRE), class_of(square)) for square in squares)
        for squares in (living, dying)
    )
    return None if required & forbidden else RuleRange(required, forbidden)


def _name(transitions: frozenset[Transition]) -> str:
    halves = (frozenset(name for state, name in transitions if state == half) for half in (0, 1))
    return "B{}/S{}".format(*map(written, halves))
