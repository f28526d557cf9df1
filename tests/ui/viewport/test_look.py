import pytest
from helpers.terminal import Terminal
from helpers.viewer import Viewer


def test_what_theme_prints_sets_it_again(run):
    line = run("theme age --color gold; theme --char '#'; theme").out.splitlines()[0]
    assert line == 'theme age --color #ffd700 --char "#"'
    assert run(f"{line}; theme").out.splitlines()[0] == line
    assert run(f"{line}; theme --color default --char default; theme").out.startswith("theme age\n")


@pytest.mark.parametrize(
    "words", ["neon", "--color glod", "--char abc", "--char ' '", "--char \x1b", "--char \u0301"]
)
def test_refusals(fails, words):
    assert "is not" in fails(f"theme {words}")


@pytest.mark.parametrize(("mark", "row"), [("o", "oooooo"), ("[]", "[][][]"), ("🐸", "🐸🐸🐸")])
def test_cells_are_drawn_with_the_mark(mark, row):
    assert row in Viewer(f"theme --char {mark}; load blinker").text


def test_a_mark_that_the_terminal_lacks_is_left_out():
    assert "######" in Viewer("theme --char ●; load blinker", unicode=False).text


def test_the_key_and_the_command_set_the_same_theme():
    viewer = Viewer("theme age --char o; load blinker").send("c")
    assert 'theme trails --char "o"' in viewer.command("theme").text


@pytest.mark.parametrize(("env", "colour"), [({}, "ffd700"), ({"NO_COLOR": "1"}, "default")])
def test_the_colour_reaches_the_terminal(env, colour):
    commands = "theme --color gold --char @; load block; run"
    with Terminal("-c", commands, env={"COLORTERM": "truecolor", **env}) as terminal:
        terminal.until("@@@@")
        rows = terminal.screen.buffer.values()
        assert {each.fg for row in rows for each in row.values() if each.data == "@"} == {colour}
