import gzip
import json
from pathlib import Path

import pytest
from helpers.terminal import Terminal


@pytest.fixture(autouse=True)
def files():
    Path("in").mkdir()
    Path("in/a b.rle").write_text("x = 3, y = 1, rule = B36/S23\n3o!")
    Path("in/c;quit.v2.rle.gz").write_bytes(gzip.compress(b"x = 2, y = 2\n2o$2o!"))
    Path("broken.rle").write_text("x = 3, y = 1\n3q!")
    Path("short.rle").write_text("x = 3, y = 1\n3o")
    return "in/a b.rle", "in/c;quit.v2.rle.gz"


def test_each_file_has_a_fresh_session_and_its_name(cli, files):
    commands = "info --json; rule seeds; size 9 9; step; save ${name}.cells; objects --json"
    result = cli("--each", *files, "-c", commands)
    found = list(map(json.loads, result.out.splitlines()))
    assert result.code == 0
    assert [each["source"] for each in found] == [files[0], files[0], files[1], files[1]]
    facts = [(each["rule"], each["width"], each["generation"]) for each in found[::2]]
    assert facts == [("B36/S23", 80, 0), ("B3/S23", 80, 0)]
    assert {path.name for path in Path().glob("*.cells")} == {"a b.cells", "c;quit.v2.cells"}


@pytest.mark.parametrize("bad", ["broken.rle", "missing.rle", "in"])
def test_a_bad_file_is_reported_as_by_load_and_the_rest_go_on(cli, fails, files, bad):
    result = cli("-q", "--each", bad, *files, "-c", "echo $name")
    assert result == (1, "a b\nc;quit.v2\n", fails(f"load {bad}"))


def test_warnings_and_failed_commands_name_their_file(cli, files):
    result = cli("--each", "short.rle", files[1], "-c", "assert population == 3")
    assert "warning: short.rle: the RLE has no closing" in result.err
    assert f"error: {files[1]}: assertion failed" in result.err
    assert result.err.endswith("1 of 2 files failed\n") and result.code == 1


def test_a_slip_in_the_commands_is_told_once(cli, files):
    result = cli("--each", *files, "-c", "echo $name; stpe")
    assert result == (1, "", 'error: no command "stpe"; did you mean step?\n')


def test_flags_hold_for_every_file_and_quit_ends_only_one(cli, files):
    result = cli("--size", "inf", "--rule", "B2/S", "-c", "info --json; quit", "--each", *files)
    found = map(json.loads, result.out.splitlines())
    assert [(each["width"], each["rule"]) for each in found] == [(None, "B2/S")] * 2


@pytest.mark.parametrize("more", [[], ["-c", "info", "-i"], ["-c", "info", "glider"]])
def test_wrong_command_lines(cli, more):
    assert cli("--each", "short.rle", *more).code == 2


def test_one_key_leaves_all_the_files(files):
    with Terminal("--each", *files, "broken.rle", "-c", "run") as terminal:
        terminal.until("Q quit")
        terminal.type("Q")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize("inputs", [("x.cells", "x.rle"), ("x.rle", "x.cells"), ("x.cells", "x")])
def test_no_input_is_saved_over_for_another(cli, run, inputs):
    Path("x.cells").write_text("OO\nOO")
    Path("x.rle").write_text("x = 3, y = 1\n3o!")
    result = cli("--each", *inputs, "-c", "save ${name}.rle; save ${name}.rle")
    assert result.code == 1 and "x.rle is another input" in result.err
    run("load x.rle; assert population == 3")


def test_two_inputs_cannot_share_an_output(cli, run):
    Path("x.cells").write_text("OO\nOO")
    Path("in/x.rle").write_text("x = 3, y = 1\n3o!")
    result = cli("--each", "x.cells", "./x.cells", "in/x.rle", "-c", "save ${name}.mc")
    assert result.code == 1 and "1 of 3 files failed" in result.err
    run("load x.mc; assert population == 4")
    assert cli("--each", "x.cells", "in/x.rle", "-c", "save /dev/null --format rle").code == 0
