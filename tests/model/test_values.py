"""Numbers, rules and worlds, as they are written."""

import pytest
from helpers.boards import any_worlds
from hypothesis import given

from sparselife.errors import LifeError
from sparselife.model.rules import LIFE, notations
from sparselife.model.world import PLANE, World
from sparselife.support import numerals


@pytest.mark.parametrize("word", ["1000", "1,000", "1_000", "1e3", "10^3", "0.1E4"])
def test_counts(word):
    assert numerals.count(word) == 1000


@pytest.mark.parametrize("word", ["", "-1", "1.5", "1,00", "2.5e0", "²", "0x10", "1e", "١"])  # noqa: RUF001
def test_what_is_no_count(word):
    with pytest.raises(LifeError, match="not a"):
        numerals.count(word)


@pytest.mark.parametrize(
    "word", ["2^257", "1e78", "9^999999999999", "1e999999999", "9" * 10**6], ids=range(5)
)
def test_counts_have_a_limit(word):
    assert numerals.count("2^256") == 2**256
    with pytest.raises(LifeError, match=r"limit is 2\^256"):
        numerals.count(word)


@pytest.mark.parametrize(
    "text", ["B3/S23", "b3/s23", "23/3", "S23/B3", "B3S23", "Life", " B3 / S32 "]
)
def test_spellings_of_life(text):
    assert notations.parse(text) == LIFE


def test_what_golly_takes_for_short():
    assert str(notations.parse("S23")) == "B/S23"
    assert [World.parse(grid).grid for grid in (":T", ":T,20", "T20,", "P,5")] == [
        None,
        "T0,20",
        "T20,20",
        "P0,5",
    ]


def test_empty_halves_and_names():
    assert {str(notations.parse(text)) for text in ("B2/S", "/2", "seeds", "B2")} == {"B2/S"}
    assert str(notations.parse("Day & Night")) == "B3678/S34678"


@given(any_worlds)
def test_what_we_write_reads_back(world):
    assert world == (World.from_grid(world.grid) if world.grid else PLANE)


@pytest.mark.parametrize(
    "text",
    [
        "0 5",
        "5",
        "2000000001x5",
        "K0*,5",
        "S4,5",
        "T4+1,4+1",
        "P4*,4",
        "C4+1,4",
        "T0+1,5",
        "K4*,4+1",
    ],
)
def test_impossible_worlds(text):
    with pytest.raises(LifeError):
        World.parse(text)


@pytest.mark.parametrize(
    ("grid", "picture"),
    [
        ("T4,3", "LIJKLI DABCDA HEFGHE LIJKLI DABCDA"),
        ("T4+1,3", "KLIJKL DABCDA HEFGHE LIJKLI ABCDAB"),
        ("K4*,3", "ILKJIL DABCDA HEFGHE LIJKLI ADCBAD"),
        ("C4,3", "ALKJID LABCDI HEFGHE DIJKLA IDCBAL"),
        ("S3", "AADGC AABCG BDEFH CGHII GCFII"),
    ],
)
def test_what_lies_beyond_each_edge(grid, picture):
    world = World.from_grid(grid)
    for y, row in enumerate(picture.split(), -1):
        for x, letter in enumerate(row, -1):
            assert world.wrap((x, y)) == divmod(ord(letter) - ord("A"), world.width)[::-1]
