"""A rule as clauses, each of which forbids some ways for a 3×3 square and its next centre to be."""

from functools import cache, partial
from itertools import product
from operator import and_

from sparselife.errors import LifeError
from sparselife.model.rules.rule import ALL_SQUARES, BIT, CENTRE, SQUARE, Rule, table_of

# Nine cells in reading order, and then the centre a generation later. None is either state.
Case = tuple[bool | None, ...]


def solver_table(rule: Rule) -> int:
    """As `SquareRule.table`, however the rule was written. Refuses one that has no such table."""
    if rule.range > 1:
        raise _refusal(rule, f"is a Larger than Life rule of range {rule.range}")
    if rule.states > 2:
        family = "a rule table" if rule.is_table else "a Generations rule"
        raise _refusal(rule, f"is {family} of {rule.states} states")
    if rule.has_b0 or rule.next_state(0, 0):
        raise _refusal(rule, "has B0")

    def lives(square: int) -> int:
        weights = (weight for dx, dy, weight in rule.neighbourhood if square & BIT[dx, dy])
        return rule.next_state(bool(square & CENTRE), rule.signal(1) * sum(weights))

    return table_of(lives)


def _refusal(rule: Rule, what: str) -> LifeError:
    return LifeError(f"{rule} {what}; the solver takes two states, a 3x3 square and no B0")


@cache
def forbidden_cases(table: int) -> list[Case]:
    """Few and short, and together all that breaks the rule. Life has 190."""
    return [
        (*square, lives)
        for lives, wrong in ((True, ALL_SQUARES ^ table), (False, table))
        for square in _covering(wrong)
    ]


def _covering(squares: int) -> list[Case]:
    """Partly known squares that stand for exactly these; always the one that adds most.

    A set of squares has a bit for each, as a rule's table has.
    """
    candidates, chosen = _widest_within(squares), []
    while squares:
        chosen.append(max(candidates, key=lambda case: (candidates[case] & squares).bit_count()))
        squares &= ~candidates.pop(chosen[-1])
    return chosen


def _widest_within(squares: int) -> dict[Case, int]:
    """The prime implicants: without any one of its known cells, each would stand for too much."""
    inside = {case: meant for case, meant in _every_case().items() if not meant & ~squares}
    return {
        case: meant
        for case, meant in inside.items()
        if not any(
            case[i] is not None and (*case[:i], None, *case[i + 1 :]) in inside for i in range(9)
        )
    }


@cache
def _every_case() -> dict[Case, int]:
    """Every partly known square, with the squares that it stands for."""
    meant = [ALL_SQUARES]
    for _, _, bit in SQUARE:
        alive = table_of(partial(and_, bit))
        meant = [each & part for each in meant for part in (ALL_SQUARES, ~alive, alive)]
    return dict(zip(product((None, False, True), repeat=9), meant, strict=True))
