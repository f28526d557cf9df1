"""`for`."""

from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("script", "lines"),
    [
        ("for i in -1..1 { echo $i }", "-1,0,1"),
        ("for i in 2..1 {echo ${i}}", "2,1"),
        ("for w in a 'b c' ../x { echo <${w}> }", "<a>,<b c>,<../x>"),
        ("for i in 1..2 { for j in ${i}..2 { echo $i $j } }", "1 1,1 2,2 2"),
        ("for i in 1..2 { repeat $i { echo $i } }", "1,2,2"),
        ("for o in 1 { echo $ $x a$o ${x} bo$o! }", "$ $x a$o ${x} bo$o!"),
        ("for i in 1 { }; echo $i ${i}", "$i ${i}"),
        ("for w in '; quit' '${w}' { echo $w }", "; quit,${w}"),
        ("for i in 1 { for i in 2 { echo $i }; echo $i }", "2,1"),
    ],
)
def test_values(run, script, lines):
    assert run(script).out.splitlines() == lines.split(",")


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("for i in 1..3", "in braces"),
        ("for i 1..3 { }", "for needs V in"),
        ("for 1 in a { }", "not a name"),
        ("for i in 1..x { }", "not a whole number"),
        ("for i in 1 .. 3 { }", "no spaces"),
        ("for i in 1 { for j in 0..$i { } }", "${V}"),
        ("echo ran; for i in 1..2 { stepp $i }", "did you mean step?"),
    ],
)
def test_slips_are_found_before_anything_runs(cli, script, cause):
    result = cli("-c", script)
    assert (result.code, result.out) == (1, "") and cause in result.err


def test_an_error_names_the_line_and_the_values(cli):
    script = "for i in 1..3 {\n  for n in a b {\n    set $i 0\n    assert population < 3\n  }\n}"
    Path("a.life").write_text(script)
    assert "a.life:4: with i = 3, n = a: assertion failed" in cli("a.life").err
    assert "line 4: with i = 3, n = a: " in cli("-c", script).err
    assert "stdin:4: with i = 3" in cli(stdin=script.encode()).err
    assert "with k = 7: a.life:4: " in cli("-c", "for k in 7 { source a.life }").err
    assert "with n = -1: " in cli("-c", "for n in 1..-1 { step $n }").err


def test_a_range_is_never_listed(cli):
    assert cli("-c", "for i in 1..2^200 { echo $i; quit }").out == "1\n"
