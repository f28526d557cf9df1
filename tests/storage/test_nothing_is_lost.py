"""A save never replaces a board's own file with less than was read from it."""

from pathlib import Path

import pytest

from sparselife import Life, LifeError, Pattern

CORAL = (
    "@RULE Coral\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n1,0,0,0,0,0,0,0,0,0\n"
)
GLIDER = "x = 3, y = 3\nbo$2bo$3o!\n"


@pytest.mark.parametrize(
    ("name", "text", "what"),
    [
        ("a.rle", "x = 3, y = 2, rule = LifeHistory\nABC$.AA!", "marks"),
        ("a.mc", "[M2]\n#R LifeHistory\n1 2 1 1 1\n", "marks"),
        ("a.rle", GLIDER + GLIDER, "another pattern"),
        ("a.rle", "x = 5, y = 1, rule = B3/S23:T3,3\n5o!", "outside its grid"),
        ("a.rle", "Dear all, look:\n" + GLIDER, "other lines"),
        ("a.rle", GLIDER + CORAL, "Coral"),
        ("a.txt", "My board\n0 1 1\n1 1 0\n", "other lines"),
        ("a.txt", "# Mine\n0 1 1\n1 1 0\n", "label"),
        ("a.lif", "#Life 1.05\n#R 23/36\n#P 0 0\n**\n", "rule"),
        ("a.cells", "#CXRLE Pos=4,4 Gen=9\n" + GLIDER, "position and its generation"),
        ("a.svg", GLIDER, "cells"),
    ],
)
def test_what_cannot_be_kept_is_refused(run, fails, name, text, what):
    Path(name).write_text(text)
    Path(f"link-{name}").symlink_to(name)
    for commands in (f"save {name}", f"step; set 1 1; save other.rle; save link-{name}"):
        assert what in fails(f"load {name}; {commands}")
    assert Path(name).read_text() == text
    run(f"load {name}; load glider; save {name}")


@pytest.mark.filterwarnings("ignore:another pattern")
@pytest.mark.parametrize("kind", [Life, Pattern])
def test_likewise_in_python(kind):
    Path("a.rle").write_text(GLIDER + GLIDER)
    with pytest.raises(LifeError, match="another pattern"):
        kind.load("a.rle").step().save("a.rle")
    assert kind.load("a.rle") == kind.load(GLIDER)


def test_a_pattern_does_not_replace_a_board():
    Life.load("glider", size="9x9").save("a.rle")
    with pytest.raises(LifeError, match="its world"):
        Pattern.load("a.rle").save("a.rle")


def test_comments_are_kept_wherever_they_stand(run):
    Path("a.rle").write_text(
        "#N Mine\nx = 3, y = 3\nbo$\n#C amid\n2bo$3o! tail\n#C [[ AUTOSTART ]]\n"
    )
    run("load a.rle; save b.rle; set 0 0; save c.rle; save a.rle")
    for name in ("a.rle", "b.rle"):
        assert "#N Mine\n#C amid\n#C tail\n#C [[ AUTOSTART ]]\n" in Path(name).read_text()
    run("load a.rle; label --clear; save a.rle")
    assert "Mine" not in Path("a.rle").read_text() + Path("c.rle").read_text()


def test_marks_that_were_loaded_are_saved(run):
    Path("a.rle").write_text("x = 3, y = 1, rule = LifeHistory\nABC!")
    assert "ABC!" in run("load a.rle --states; save a.rle; load a.rle; save -").out


@pytest.mark.parametrize("format", ["rle", "mc", "txt", "cells", "png"])
def test_a_rule_file_with_the_name_of_a_nickname(run, format):
    Path("Coral.rule").write_text(CORAL)
    run(f"rule Coral.rule; set 5 5; set 6 5; set 9 9; save a.{format}")
    Path("Coral.rule").unlink()
    facts = run(f"load a.{format}; step; info --json").json
    assert (facts["rule"], facts["population"]) == ("Coral", 2)
