"""A rule's clauses say what its table says."""

import pytest
from helpers.rules import FAMILIES, life_like, naive_state
from hypothesis import given, settings

from sparselife.errors import LifeError
from sparselife.formats import rule_file
from sparselife.model.rules import LIFE
from sparselife.model.rules.notations import parse
from sparselife.searches.sat.formula import forbidden_cases
from sparselife.searches.square_rule import square_table


def assert_same_meaning(rule):
    cases = forbidden_cases(square_table(rule))
    for number in range(512):
        square = [number >> place & 1 for place in range(9)]
        following = naive_state(rule, lambda dx, dy: square[3 * dy + dx + 4])  # noqa: B023
        forbidden = {
            case[-1]
            for case in cases
            if all(state in (None, cell) for state, cell in zip(case, square, strict=False))
        }
        assert forbidden == {not following}


@settings(max_examples=settings().max_examples // 5)
@given(life_like | FAMILIES["square"])
def test_exactly_the_wrong_next_state_is_forbidden(rule):
    assert_same_meaning(rule)


def test_life_takes_190_clauses_a_cell():
    assert len(forbidden_cases(square_table(LIFE))) == 190


def test_a_two_state_square_rule_counts_however_it_is_written():
    assert square_table(parse("R1,C0,M1,S3..4,B3..3,NM")) == square_table(LIFE)
    lines = "@RULE Drift", "@TABLE", "n_states:2", "neighborhood:vonNeumann", "symmetries:none"
    drift = rule_file.read("\n".join([*lines, "0,1,0,0,0,1", "1,0,0,0,0,0"]), "Drift")
    assert_same_meaning(drift)


@pytest.mark.parametrize(
    ("rule", "family"),
    [
        ("B2/S/3", "a Generations rule of 3 states"),
        ("WireWorld", "a rule table of 4 states"),
        ("R5,C0,M1,S34..58,B34..45,NM", "a Larger than Life rule of range 5"),
        ("B03/S23", "has B0"),
        ("B0123478/S01234678", "has B0"),
    ],
)
def test_other_families_are_refused_by_name(rule, family):
    with pytest.raises(LifeError, match=family):
        square_table(parse(rule))
