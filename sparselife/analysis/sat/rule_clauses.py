"""A rule as clauses, each of which forbids some ways for a 3×3 square and its next centre to be."""

from functools import cache
from itertools import product

from sparselife.errors import LifeError
from sparselife.model.rules.rule import CENTRE, SQUARE, Rule

# Nine cells in reading order, and then the centre a generation later. None is either state.
Case = tuple[bool | None, ...]

_EVERY_SQUARE = (1 << 512) - 1  # a set of squares has a bit for each, as a rule's table has


def table_of(rule: Rule) -> int:
    """As `SquareRule.table`, however the rule was written. Refuses one that has no such table."""
    if rule.range > 1:
        raise _refusal(rule, f"is a Larger than Life rule of range {rule.range}")
    if rule.states > 2:
        family = "a rule table" if rule.is_table else "a Generations rule"
        raise _refusal(rule, f"is {family} of {rule.states} states")
    if rule.has_b0 or rule.next_state(0, 0):
        raise _refusal(rule, "has B0")
    bits = {(dx, dy): bit for dx, dy, bit in SQUARE}
    weights = [(bits[dx, dy], rule.signal(1) * weight) for dx, dy, weight in rule.neighbourhood]
    tallies = (sum(weight for bit, weight in weights if square & bit) for square in range(512))
    return sum(rule.next_state(bool(i & CENTRE), tally) << i for i, tally in enumerate(tallies))


def _refusal(rule: Rule, what: str) -> LifeError:
    return LifeError(f"{rule} {what}; the solver takes two states, a 3x3 square and no B0")


@cache
def forbidden_cases(table: int) -> list[Case]:
    """Few and short, and together all that breaks the rule. Life has 190."""
    return [
        (*square, lives)
        for lives, wrong in ((True, _EVERY_SQUARE ^ table), (False, table))
        for square in _covering(wrong)
    ]


def _covering(squares: int) -> list[Case]:
    """Partly known squares that stand for exactly these; always the one that adds most."""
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
    meant = [_EVERY_SQUARE]
    for _, _, bit in SQUARE:
        alive = sum(1 << square for square in range(512) if square & bit)
        meant = [each & part for each in meant for part in (_EVERY_SQUARE, ~alive, alive)]
    return dict(zip(product((None, False, True), repeat=9), meant, strict=True))
