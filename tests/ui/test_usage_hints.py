"""Guesses get the right hint, and shells can complete."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest
from helpers.boards import COMMAND
from helpers.terminal import Terminal


@pytest.mark.parametrize(
    ("arguments", "code", "hint"),
    [
        ("help", 1, "`sparselife -c help`"),
        ("patterns", 1, "sparselife -c patterns"),
        ("analyze x.rle", 2, "sparselife -c 'analyze x.rle'"),
        ("-q analyze 'a b.rle' --json", 2, "sparselife -c 'analyze \"a b.rle\" --json'"),
        ("x.rle x.rle", 2, "--each"),
        ("-c q", 1, "did you mean quit?"),
        ("-c 'rule list'", 1, "`rules`"),
    ],
)
def test_hints(cli, arguments, code, hint):
    Path("x.rle").write_text("3o!")
    result = cli(*shlex.split(arguments))
    assert result.code == code and hint in result.err.splitlines()[-1]


@pytest.mark.parametrize(
    ("commands", "piped", "is_hinted"),
    [
        ("analyze", b"3o!", True),
        ("size inf; step 4", b"3o!", True),
        ("analyze", b"", False),
        ("load -; analyze", b"3o!", False),
        ("analyze glider", b"3o!", False),
    ],
)
def test_a_piped_pattern_is_pointed_out_and_left_unread(commands, piped, is_hinted):
    reader, writer = os.pipe()
    os.write(writer, piped)
    os.close(writer)
    with open(reader, "rb") as pipe:
        done = subprocess.run([*COMMAND, "-c", commands], stdin=pipe, capture_output=True)
        assert pipe.read() == (b"" if "load" in commands else piped)
    assert done.returncode == 0 and (b"`load -" in done.stderr) == is_hinted


def test_bash_completes(cli, tmp_path):
    Path("my-file.rle").touch()
    Path("sparselife").write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"')
    Path("sparselife").chmod(0o755)
    Path("rc").write_text(cli("--completion", "bash").out + "PS1=ready:")
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HISTFILE": "history"}
    with Terminal("--rcfile", "rc", command=["bash"], env=env, size=(120, 24)) as terminal:
        terminal.until("ready:")
        terminal.type("sparselife pentad\t", until="pentadecathlon ")
        terminal.type("--ru\t", until="--rule ")
        terminal.type("highl\t", until="highlife ")
        terminal.type("--each my-\t", until="my-file.rle")


@pytest.mark.parametrize(("shell", "word"), [("zsh", "compdef"), ("fish", "complete --command")])
def test_other_shells_get_their_own_script(cli, shell, word):
    assert word in cli("--completion", shell).out
