from pathlib import Path

import pytest
from helpers.terminal import Terminal


def settings(text):
    path = Path("config/sparselife/startup.life")
    path.parent.mkdir(parents=True)
    path.write_text(text)


def test_it_runs_before_the_shell_and_cannot_be_undone():
    settings("size 33 22\nset 1 1")
    with Terminal() as terminal:
        terminal.until("pop 1  B3/S23  33x22 torus")
        terminal.type("undo\r", until="nothing to undo")
        terminal.type("quit\r")
        assert terminal.exit_code() == 0 and "kept the unsaved" not in terminal.text


def test_flags_come_after_it():
    settings("size 33 22; theme --char @")
    with Terminal("block", "--size", "20x10") as terminal:
        terminal.until("20x10 torus")
        terminal.until("@@@@")


@pytest.mark.parametrize("line", ["sise 3", "load nothing-here"])
def test_a_mistake_has_its_line_and_the_shell_opens(line):
    settings(f"# mine\n{line}")
    with Terminal(size=(200, 24)) as terminal:
        terminal.until("life>")
        assert "startup.life:2: no " in terminal.text


def test_it_cannot_close_the_shell():
    settings("quit")
    with Terminal() as terminal:
        terminal.until("life>")


@pytest.mark.parametrize(
    "arguments", [["--no-startup"], ["-i", "-c", "echo"], ["-i", "mine.life"]], ids=" ".join
)
def test_when_it_does_not_run(arguments):
    settings("size 33 22")
    Path("mine.life").write_text("echo")
    with Terminal(*arguments) as terminal:
        terminal.until("80x40 torus")


def test_it_does_not_run_without_a_terminal(cli):
    settings("size 33 22")
    assert "80x40" in cli(stdin=b"size").out and "80x40" in cli("block").err
