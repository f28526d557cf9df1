import string

import pytest

from sparselife import Life
from sparselife.model.lettering import lettered

MARKS = string.ascii_letters + string.digits + string.punctuation


def test_words_are_legible(run):
    assert run("size inf; load text:Hi!; show").out.split() == [
        "O...O..O..O",
        "O...O.....O",
        "O...O.OO..O",
        "OOOOO..O..O",
        "O...O..O..O",
        "O...O..O...",
        "O...O.OOO.O",
    ]


def test_every_character_has_a_shape_of_its_own():
    shapes = {frozenset(lettered(mark)) for mark in MARKS}
    assert len(shapes) == len(MARKS) and all(shapes)


@pytest.mark.parametrize("source", ["'text:A B'", 'text:"A B"', "TEXT:'A B'", "text:“A B”"])
def test_spaces_go_in_quotes(run, source):
    assert run(f"load {source}; cells").cells == Life.load("text:A B").cells


def test_quotes_are_still_ordinary_within_other_words(run):
    assert run('echo text:"a b"').out == 'text:"a b"\n'


def test_a_line_end_starts_another_line():
    assert lettered("A\nA") == lettered("A") | lettered("A").shifted(0, 11)


@pytest.mark.parametrize("words", ["Zoë", "Zoe\u0308"])
def test_an_unknown_character_is_named(fails, words):
    assert '"ë" (latin small letter e with diaeresis)' in fails(f"load text:{words}")


def test_no_words(fails):
    assert "no words" in fails("load text:")
