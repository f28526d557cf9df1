"""The shell on a real pty."""

import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers.terminal import Terminal

RLE = "#N Pasted\r#C a; b!\rx = 3, y = 3, rule = B36/S23\rbo$2b\ro$3o!"


@contextmanager
def shell(*arguments, **options):
    with Terminal(*arguments, size=(100, 50), **options) as terminal:
        terminal.until("life>")
        yield terminal


def toolbar(terminal, text):
    return lambda: text in terminal.screen.display[-1]


def test_a_newcomers_first_minute():
    with shell() as terminal:
        assert "load gun; run" in terminal.text
        terminal.type("load gli", until="The smallest ship")
        terminal.until(lambda: any(row[6].fg == "green" for row in terminal.screen.buffer.values()))
        terminal.type("\t\r", until="██████")
        terminal.until(toolbar(terminal, "gen 0  pop 5  B3/S23  80x40 torus"))
        terminal.type("stpe\r", until="did you mean step?")
        terminal.type("half typed\x03step 3\r", until=toolbar(terminal, "gen 3"))
        terminal.type("\x04")
        assert terminal.exit_code() == 0


def test_a_chart_fits_a_small_screen():
    with Terminal() as terminal:
        terminal.until("life>")
        terminal.type("load acorn\r", until=toolbar(terminal, "pop 7"))
        terminal.type("plot 100\r", until="peak")
        terminal.until(lambda: terminal.text.rfind("life>") > terminal.text.find("peak"))
        terminal.until(toolbar(terminal, "pop 7"))
        assert "life> plot 100" in terminal.text


def test_history_outlasts_the_shell():
    with shell() as terminal:
        terminal.type("echo remember me\rquit\r")
        assert terminal.exit_code() == 0
    with shell() as terminal:
        terminal.type("echo r", until="echo remember me")


def test_an_unwritable_home_costs_only_the_history():
    Path("file").touch()
    with shell(env={"XDG_STATE_HOME": str(Path("file").resolve())}) as terminal:
        terminal.type("set 1 1\rexit\r")
        assert terminal.exit_code() == 0 and "was not kept" in terminal.text


@pytest.mark.parametrize(
    "keys", [f"\x1b[200~{RLE}\r\x1b[201~\r", f"{RLE}\r"], ids=["bracketed", "typed"]
)
def test_pasted_rle(keys):
    with shell() as terminal:
        terminal.type(keys, until="loaded Pasted: 5 cells, B36/S23")
        assert "error" not in terminal.text


def test_a_block_over_several_lines():
    with shell("glider", "-i", "-c", "step") as terminal:
        terminal.type("repeat 3 {\rstep\r}\r", until=toolbar(terminal, "gen 4"))


def test_ctrl_c_stops_the_command_and_not_the_shell():
    with shell() as terminal:
        terminal.type("size 2000 2000; rule 34-life; random; step 1e9\r", until="Ctrl-C stops")
        terminal.type("\x03", until="stopped at generation")
        terminal.type("assert generation > 0; load glider; run\r", until="q quit")
        terminal.type("\x03", until="interrupted")
        terminal.type("quit\r")
        assert terminal.exit_code() == 0


def shell_after(setup):
    program = f"""
import signal, socket, sys, sparselife.cli
def ctrl_c(*_): signal.raise_signal(signal.SIGINT)
{setup}
sparselife.cli.main([])
"""
    return shell(command=[sys.executable, "-c", program])


def test_ctrl_c_while_a_prompt_is_starting():
    in_each_new_loop = "real = socket.socketpair; socket.socketpair = lambda: ctrl_c() or real()"
    with shell_after(in_each_new_loop) as terminal:
        terminal.type("set 1 1\r", until=toolbar(terminal, "pop 1"))


def test_ctrl_c_while_a_command_imports():
    hook = "lambda event, about: event == 'import' and about[0] == 'blessed.keyboard' and ctrl_c()"
    with shell_after(f"sys.addaudithook({hook})") as terminal:
        terminal.type("load glider; run\r", until="interrupted")
        terminal.type("run --delay 1234\r", until="1234 ms")


def test_keys_typed_ahead_reach_the_viewport_and_come_back():
    with shell() as terminal:
        terminal.type("load glider; run --delay 60000\rnnqassert generation == 2; quit\r")
        assert terminal.exit_code() == 0 and b"error" not in terminal.raw


def test_it_asks_before_replacing_a_file():
    Path("a.rle").write_text("o!")
    with shell() as terminal:
        terminal.type("load glider; save a\r", until="Replace a.rle?")
        terminal.type("n\r", until="not saved")
        assert Path("a.rle").read_text() == "o!"
        terminal.type("load a; set 0 0; save a; save b; save b\r", until="saved b.rle")
        assert terminal.text.count("Replace") == 1


@pytest.mark.parametrize("number", [None, signal.SIGTERM, signal.SIGHUP])
def test_a_drawing_outlasts_the_shell(run, number):
    with shell() as terminal:
        terminal.type("set 3 4\r", until=toolbar(terminal, "pop 1"))
        terminal.child.kill(number) if number else terminal.type("quit\r")
        assert terminal.exit_code() == -(number or 0)
    with shell() as terminal:
        terminal.type("load glider\rquit\r")
        assert terminal.exit_code() == 0
    assert run("load last; cells").cells == {(3, 4)}


def test_the_greeting_tells_of_an_unsaved_drawing():
    with shell() as terminal:
        assert "load last" not in terminal.text
        terminal.type("set 1 1\rquit\r")
        assert terminal.exit_code() == 0
    with shell() as terminal:
        assert "load last" in terminal.text


def test_ctrl_z_suspends():
    with Terminal("--norc", "-i", command=["bash"], env={"PS1": "ready$ "}) as terminal:
        terminal.type(f"{sys.executable} -m sparselife\r", until="life>")
        terminal.type("\x1a", until="Stopped")
        terminal.type("fg\r")
        terminal.until(lambda: terminal.text.rfind("life>") > terminal.text.find("Stopped"))
        terminal.type("set 1 1\r", until="pop 1")
