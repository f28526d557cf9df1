"""A save says only what is true of the board."""

import pytest


@pytest.mark.parametrize("edit", ["set 0 0", "unset -18 0", "place block 0 0"])
def test_an_edit_ends_the_credit(run, edit):
    assert "Gosper" not in run(f"load gun; {edit}; save -").out
    assert "#O Bill Gosper" in run(f"load gun; {edit}; undo; save -").out


@pytest.mark.parametrize("command", ["step 30", "size inf", "unset 0 0"])
def test_the_same_pattern_keeps_it(run, command):
    assert "#O Bill Gosper" in run(f"load gun; {command}; save -").out


def test_a_label_outlasts_edits_but_the_rest_does_not(run):
    text = run("load gun; label My gun; set 0 0; save -").out
    assert "#N My gun\n" in text and "Gosper" not in text


def test_a_label_is_saved_and_loaded(run):
    run("load gun; label Two --author 'A \x1b B' --comment 'x; y' --clear; save a.mc")
    assert run("load a.mc; label").out.split("\n")[:3] == [
        "name        Two",
        "credit      A ? B",
        "comments    x; y",
    ]
    assert run("load a.mc; label --clear; label").out == ""


def test_a_label_is_no_edit_of_the_past(run):
    assert "Mine" in run("load gun; step 5; label Mine; back 3; label").out
    assert "Gosper" in run("load gun; label Mine; undo; label").out
