"""Rules, as people and Golly write them."""

import pytest
from helpers.rules import FAMILIES, life_like
from hypothesis import given
from hypothesis import strategies as st

from sparselife.errors import LifeError
from sparselife.model.rules import LIFE
from sparselife.model.rules.named import NAMED
from sparselife.model.rules.notations import parse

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
        ("345/2/4", "B2/S345/4 S345/B2/4 B2/S345/C4 B2/S345/G4 g4b2s345 starwars"),
        ("12/2-a/3", "B2-a/S12/3 12_2-a_3 g3b2-as12"),
        ("345/2/4H", "b2/s345/4h"),
        ("B026/S1", "b026s1"),
        (
            "R5,C0,M1,S34..58,B34..45,NM",
            "5,34,45,34,58 r5b34t45s34t58 r5,c2,m1,s34..58,b34..45,nm bugs",
        ),
        ("R2,C0,S3-6,B3-5", "r2b00001cs00003c R2,C2,S3,4,5-6,B3-5,NM"),
        ("R2,C4,S0,B", "R2,C4,S0,B,NM g4r2b000000s000000z"),
        ("R2,C3,S,B3-4,9,N@C30A51", "r2,c3,s,b9,3,4,n@c30a51"),
        ("B36/S23History", "b36s23history HighLifeHistory"),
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
        ("/2/257", "from 2 to 256"),
        ("2/02/3", "B0 is not supported with more than two"),
        ("B03/S23History", "History needs"),
        ("R501,C0,S1,B1", "from 1 to 500"),
        ("R2,C0,S25,B1", "25 neighbours, but a cell has 24"),
        ("R2,C0,S5-1,B1", "backwards"),
        ("R2,C0,S1,B1,NG", "Gaussian"),
        ("R2,C0,S1,B1,NL", "triangular"),
        ("R2,C0,S1,B1,N@FF", "6 hexadecimal digits"),
        ("R1,C0,S1,B1,NW" + "01" * 9, "two digits"),
        ("R2,M1", "neither like"),
    ],
)
def test_what_is_refused_is_named(text, cause):
    with pytest.raises(LifeError, match=cause):
        parse(text)


@given(st.one_of(life_like, *(rules for family, rules in FAMILIES.items() if family != "table")))
def test_what_we_write_reads_back(rule):
    again = parse(str(rule))
    assert again == rule and again.states == rule.states


@pytest.mark.parametrize("name", NAMED)
def test_named_rules_are_given_as_golly_writes_them(name):
    assert str(parse(name)) == NAMED[name].notation


@given(st.text("bsgrcmnwhv0123456789/-_,.aeiMAP+=@", max_size=25))
def test_any_text_gives_a_rule_or_our_own_error(text):
    try:
        assert parse(str(parse(text))) == parse(text)
    except LifeError as error:
        assert str(error)
