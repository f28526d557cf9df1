"""Rules, as people and Golly write them."""

import pytest
from helpers.rules import FAMILIES, life_like
from hypothesis import given
from hypothesis import strategies as st

from sparselife.errors import LifeError
from sparselife.model.rules.named import NAMED
from sparselife.model.rules.notations import parse
from sparselife.model.rules.rule import LIFE

LIFE_MAP = (
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize(
    ("written", "spellings"),
    [
        ("B2-a/S12", "b2-as12 12/2-a B2-a_S12 B2ceikn/S1ce2 just-friends"),
        ("B23/S", "B2-3"),
        ("B3/S23", "B3aceijknqry/S23"),
        ("B3-nqry4aceikny/S", "B4-jqrtwz3aceijk/S"),
        ("B2/S34H", "b2s34h 34/2H hexlife"),
        ("B2/S013V", "013/2v"),
        ("W110", "w110"),
        (LIFE_MAP, f"{LIFE_MAP}== {LIFE_MAP[:-1]}P"),
    ],
)
def test_spellings(written, spellings):
    assert {str(parse(text)) for text in [written, *spellings.split()]} == {written}


def test_a_map_is_its_table():
    assert parse(LIFE_MAP).table == LIFE.table


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B1a/S", "1 has no letter a"),
        ("B2a/S3H", "need eight neighbours"),
        ("B7/SH", "7 neighbours, but a cell has 6"),
        ("B5/SV", "5 neighbours, but a cell has 4"),
        ("B39/S23", "9 neighbours"),
        ("W31", "even"),
        (LIFE_MAP[:-3], "6, 22 or 86"),
        ("B2o/S2m34H", "hexagonal rule with letters"),
        ("B4/S345L", "triangular"),
        ("JvN29", "29 states"),
    ],
)
def test_what_is_refused_is_named(text, cause):
    with pytest.raises(LifeError, match=cause):
        parse(text)


@given(st.one_of(life_like, *(rules for family, rules in FAMILIES.items() if family != "table")))
def test_what_we_write_reads_back(rule):
    again = parse(str(rule))
    assert again == rule and vars(again).get("table") == vars(rule).get("table")


@pytest.mark.parametrize("name", NAMED)
def test_named_rules_are_given_as_golly_writes_them(name):
    assert str(parse(name)) == NAMED[name].notation


@given(st.text("bsgrcmnwhv0123456789/-_,.aeiMAP+=@", max_size=25))
def test_any_text_gives_a_rule_or_our_own_error(text):
    try:
        assert parse(str(parse(text))) == parse(text)
    except LifeError as error:
        assert str(error)
