"""The four ways in, the two streams, and the exit codes."""

import os
import subprocess
from pathlib import Path

import pytest
from helpers.boards import COMMAND, ROOT

import sparselife.cli


def test_results_go_to_one_stream_and_all_else_to_the_other(cli):
    result = cli("-c", "load glider", "-c", "step 400; rule")
    assert result.out == "B3/S23\n" and "gen 400  pop 5" in result.err
    quiet = cli("-q", "-c", "load glider; rule seeds; save a.lif")
    assert quiet.err.startswith("warning: ") and quiet.err.count("\n") == 1


@pytest.mark.parametrize(
    "arguments", [["--nope"], ["--size", "0x0"], ["--rule", "B9/S"], ["a", "b"], ["-c"]]
)
def test_a_wrong_command_line(cli, arguments):
    assert cli(*arguments).code == 2


def test_a_failure_stops_the_rest(cli):
    result = cli("-c", "echo 1; load nothing; echo 2")
    assert (result.code, result.out) == (1, "1\n")
    assert cli("-c", "echo 1; quit; echo 2")[:2] == (0, "1\n")


def test_a_pattern_argument(cli):
    assert cli("glider").out.count("O") == 5 and "gen 100" in cli("glider").err
    assert cli("spaceship", "-c", "info --json").json["population"] == 9
    assert cli("random", "--size", "10x10", "-c", "info --json").json["population"] > 10
    assert cli("highlife-replicator", "--rule", "seeds", "-c", "rule").out == "B2/S\n"


def test_piped_commands(cli):
    assert cli(stdin=b"load glider\nrepeat 2 {\n step\n}\ninfo --json").json["generation"] == 2
    result = cli("-q", stdin=b"echo a\n\nload -\necho b\n")
    assert (result.code, result.out) == (1, "a\n") and "stdin:3: `-`" in result.err
    assert "stdin:2: this {" in cli(stdin=b"step\nrepeat 2 {\nstep").err
    assert cli("-i", "-c", "echo a", stdin="echo b\r\n".encode("utf-16")).out == "a\nb\n"


def test_a_piped_block_is_parsed_once(cli, monkeypatch):
    texts, parse = [], sparselife.cli.parse
    monkeypatch.setattr(
        sparselife.cli, "parse", lambda text, *at: texts.append(text) or parse(text, *at)
    )
    script = "repeat 1 {\n" + "repeat 1 { echo '}' } # {\n" * 1000 + "}\n"
    assert cli(stdin=script.encode()).out == "}\n" * 1000 and "".join(texts) == script


def test_a_pipe_is_answered_line_by_line():
    with subprocess.Popen(
        [*COMMAND, "-q"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        print("rule", file=child.stdin, flush=True)
        assert child.stdout.readline() == "B3/S23\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_script_saved_on_windows(cli, encoding):
    text = "#!/usr/bin/env sparselife\r\nload\xa0\u201cKok's galaxy\u201d\r\n\techo café\r\n"
    Path("A.LIFE").write_bytes(text.encode(encoding))
    assert cli("A.LIFE")[:2] == (0, "café\n")


def test_errors_in_scripts_give_the_line(cli):
    Path("sub").mkdir()
    Path("sub/dot.rle").write_text("o!")
    Path("sub/inner.life").write_text("load dot\nrepeat 2 {\n  assert population == 2\n}\n")
    Path("sub/outer.life").write_text("echo a\nsource inner.life\n")
    result = cli("-q", "sub/outer.life")
    assert (result.code, result.out) == (1, "a\n")
    assert result.err.startswith("error: sub/inner.life:3: assertion failed")
    Path("typo.life").write_text("echo a\nstpe\n")
    assert cli("typo.life")[:2] == (1, "") and "typo.life:2: " in cli("typo.life").err
    Path("loop.life").write_text("source loop.life")
    assert "sources itself" in cli("loop.life").err


def test_only_scripts_run_commands(cli):
    Path("old.life").write_text("#Life 1.06\n0 0\n1 0\n")
    assert cli("old.life", "-c", "info --json").json["population"] == 2
    Path("script.life").write_text("echo ran\n")
    Path("script.rle").write_text("echo ran\n")
    assert cli("-c", "load script.life")[:2] == cli("script.rle")[:2] == (1, "")


@pytest.mark.parametrize(
    "script", sorted((ROOT / "scripts/examples").glob("*.life")), ids=lambda path: path.name
)
def test_example_scripts(cli, script):
    result = cli(script)
    assert result.code == 0 and result.out and "warning" not in result.err


def test_the_two_guns_annihilate_at_one_phase(cli):
    out = cli(ROOT / "scripts/examples/two-guns.life").out
    assert out.count("period 30") == 1 and "of 3:\noscillator, period 30" in out


def test_a_closed_pipe_ends_quietly():
    command = [*COMMAND, "-q", "-c", "size 500 500; random; cells"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_output_that_cannot_be_written():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [*COMMAND, "-c", "show"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (
        done.returncode == 1 and "No space left" in done.stderr and "Traceback" not in done.stderr
    )


def test_an_ascii_stream():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    out = subprocess.check_output(
        [*COMMAND, "-q", "-c", "echo é; load gun; plot 30"], env=environment
    )
    assert out.isascii() and out.count(b"?") == 1
