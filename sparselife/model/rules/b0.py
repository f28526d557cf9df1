"""B0, as Golly emulates it: a board holds the cells that differ from the background.

So empty stays empty, as every engine needs. If a cell survives among live ones only, the background
is always alive. If not, it is alive in the odd generations, and two rules take turns.
"""

from collections.abc import Iterable

from sparselife.errors import LifeError
from sparselife.model.rules import MapRule, Neighbour, Rule
from sparselife.model.rules.ranges import RangeRule
from sparselife.model.transform import Transform

_ODD = 32  # the bit of a tally from which the cells of an odd generation are counted


def emulated(rule: Rule) -> Rule:
    if rule.states > 2:
        raise LifeError("B0 is not supported with more than two states")
    if any(weight < 0 for _, weight in rule.rectangles):
        raise LifeError("B0 is not supported with negative weights beyond a range of 1")
    assert isinstance(rule, MapRule | RangeRule)
    if rule.next_state(1, sum(weight for _, _, weight in rule.neighbourhood)):
        found: Rule = rule.inverted(before=True, after=True)
    else:
        found = B0Rule(
            rule.inverted(before=False, after=True), rule.inverted(before=True, after=False)
        )
    found.has_b0 = True
    return found


class Alternating(Rule):
    """Two rules that take turns, as one: cells are in state 2 in the odd generations."""

    has_b0 = True

    def __init__(self, even: Rule, odd: Rule) -> None:
        super().__init__(even.name, states=3)
        self.even, self.odd, self.range, self.rectangles = even, odd, even.range, even.rectangles

    @property
    def neighbourhood(self) -> Iterable[Neighbour]:
        return self.even.neighbourhood

    def signal(self, state: int) -> int:
        return (0, 1, 1 << _ODD)[state]

    def next_state(self, state: int, tally: int) -> int:
        if state == 2 or tally >> _ODD:
            return self.odd.next_state(state // 2, tally >> _ODD)
        return 2 * self.even.next_state(state, tally)

    @property
    def symmetries(self) -> tuple[Transform, ...]:
        return self.even.symmetries

    @property
    def key(self) -> str:
        return f"{self.name} in {self.states} states"


class B0Rule(Alternating):
    """An alternating rule as users see it, in two states. Step `Board.with_b0_parity()`."""

    def __init__(self, even: Rule, odd: Rule) -> None:
        super().__init__(even, odd)
        self.states, self.with_b0_parity = 2, Alternating(even, odd)
