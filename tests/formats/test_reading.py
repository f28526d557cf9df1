"""Pattern files as people really have them."""

import csv
import gzip
import io
from pathlib import Path

import pytest
from helpers.boards import DATA, GLIDER, drawn, shape
from hypothesis import given
from hypothesis import strategies as st

from sparselife.errors import LifeError
from sparselife.formats import decoding, limits, rle_body
from sparselife.formats.decoding import read_bytes
from sparselife.formats.facts import ReadState
from sparselife.formats.reading import read_data
from sparselife.model.cells import tree
from sparselife.model.geometry import Box

QUIRKS = list(
    csv.DictReader((DATA / "quirks/expected.tsv").read_text().splitlines(), delimiter="\t")
)

GLIDERS = {
    "rle": "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "bare rle": "bo$2bo$\n3o!\n",
    "plaintext": "!Name: Glider\n.O\n..O\nOOO\n",
    "bare plaintext": ".#.\n..#\n###\n",
    "life 1.05": "#Life 1.05\n#D Glider\n#N\n#P -1 -1\n.*\n..*\n***\n",
    "life 1.06": "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "bare pairs": "0 -1\n1 0\n-1 1\n0 1\n1 1\n",
    "macrocell": "[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "grid": "0 1 0\n0 0 1\n1 1 1\n",
    "dollar grid": "0$1$2$\n0$0$1$\n1$1$1$\n",
    "apgcode": "xq4_456\n",
}


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines()).encode()


DELIVERIES = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "crcrlf": lambda text: text.replace("\n", "\r\r\n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "gzip twice": lambda text: gzip.compress(gzip.compress(text.encode("utf-16"))),
    "ctrl-z": lambda text: (text + "\x1a").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode("cp1252"),
    "zero-width spaces": each_line(lambda line: "\u200b" + line),
    "indented": each_line(lambda line: "    " + line),
    "tabbed": each_line(lambda line: "\t" + line + " \t"),
    "quoted reply": each_line(lambda line: "> " + line),
    "spreadsheet quotes": each_line(lambda line: f'"{line}"'),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "empty lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "title": lambda text: f"My glider (2024), found today!\n\n{text}".encode(),
    "signature": lambda text: f"{text}\n--\nSent from my phone\n".encode(),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
    "forum": lambda text: f"Look at this:\n[code]{text.rstrip()}[/code]\n".encode(),
    "html": lambda text: f"<pre>{text.replace(' ', '&nbsp;')}</pre>".encode(),
}


def read(data):
    return read_data(read_bytes(io.BytesIO(data.encode() if isinstance(data, str) else data)))


@pytest.mark.parametrize("row", QUIRKS, ids=lambda row: row["file"])
def test_quirks(cli, row):
    result = cli("-q", "-c", f"size inf; load '{DATA / 'quirks' / row['file']}'; cells")
    if row["check"] == "refused":
        assert result.code == 1 and row["file"] in result.err
        return
    wanted = {tuple(map(int, pair.split(","))) for pair in row["value"].split()}
    assert result.code == 0
    cells = {cell[:2] for cell in result.cells}
    assert cells == wanted if row["check"] == "at" else shape(cells) == shape(wanted)
    assert ("warning" in result.err) == (row["file"] in ("nobang.rle", "t-over.rle", "two.rle"))


@pytest.mark.parametrize("delivery", DELIVERIES)
@pytest.mark.parametrize("format", GLIDERS)
def test_every_format_however_it_is_delivered(format, delivery):
    assert shape(read(DELIVERIES[delivery](GLIDERS[format])).cells) == GLIDER


@pytest.mark.parametrize(
    "text",
    [
        "010\n001\n111",
        "0,1,0\n0,0,1\n1,1,1",
        "a;b;c\n0;1;0\n;;\n0;0;1\n1;1;1",
        "0,1,0\n,0,1\n1,1,1E+00",
        ",1,\n,,1\n1,1,1",
        '"0","1","0"\n"0","0","1"\n"1","1","1"',
        "[[0, 1, 0],\n [0, 0, 1],\n [1, 1, 1]]",
        "0.000e+00 1.000e+00 0.0\n0. 0. 1.\n1.0 1.0 1.0",
        ". O .\n. . O\nO O O",
        ".\tO\t.\n.\t.\tO\nO\tO\tO",
        "#N Glider #C hi x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        " X\n  X\nXXX",
        "x,y\n1,0\n2,1\n0,2\n1,2\n2,2",
        "y = 3, x = 3\nbo$2bo$3o!",
        "_X_\n__X\nXXX",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23,\nbo$2bo$3o!",
        "x = 3, y = 3,\nrule = Conway's Life\nbo$2bo$3o!",
        "x = 3, y = 3, rule = LifeSuper\nBpA$2.C$EAA!",
        "[M2]\n#R LifeHistory\n1 2 1 0 0\n1 0 0 3 0\n1 1 1 0 0\n1 5 0 0 0\n2 1 2 3 4",
    ],
)
def test_dialects(text):
    assert shape(read(text).cells) == GLIDER


def test_what_a_file_says_of_itself():
    pattern = read("#N A\n#O B\n#C c!\n#CXRLE Pos=-5,2 Gen=7\nx=1,y=1,rule=b36/s23:t20, 10\no!")
    assert pattern.notes[:3] == ("A", "B", ("c!",))
    assert (set(pattern.cells), pattern.generation) == ({(-5, 2)}, 7)
    assert (str(pattern.rule), pattern.world.grid) == ("B36/S23", "T20,10")


@pytest.mark.parametrize(
    "text",
    [
        "rule = B36/S23, x = 1, y = 1\no!",
        "y = 1, x = 1, rule = B36/S23\no!",
        "x = 1, y = 1, rules = B36/S23\no!",
        "x = 1, y = 1, rule: B36/S23\no!",
        "x = 1, y = 1, rule =\nB36/S23\no!",
        "x = 1, y = 1, rule = B36/S23 # a dot!\no!",
        "x = 1, y = 1, rule = B36/S23<br>\no!<br>",
        r"#N Dot\nx = 1, y = 1, rule = B36/S23\no!",
        "#C x = 9, y = 9\\n\nx = 1, y = 1, rule = B36/S23\no!",
        "Code: Select allx = 1, y = 1, rule = B36/S23\no!",
        "#C Rule: B36/S23\nx = 1, y = 1\no!",
        "x = 1, y = 1, r = b36/s23\no!",
        "x = 1, y = 1\n#r 23/36\no!",
        "x = 1, y = 1\no!\nRule: B36/S23",
        "x = 1, y = 1, automaton = B36/S23\no!",
        "#C Rule: B2/S\nx = 1, y = 1, rule = B36/S23\no!",
        "#C Rule: HighLife (B36/S23), by Nathan Thompson\no!",
        "#C Also works in B3/S23.\nx = 1, y = 1, rule = B36/S23\no!",
        "[M2]\n#RB36/S23\n*$",
        "[M2]\n#RHighLife\n*$",
        "[M2]\n#Rule B36/S23\n*$",
        "#RULE B36/S23\n3 2",
        "#Life 1.06\n# rulestring=23/36\n3 2",
        "B36/S23\n.O.",
        "rule: B36/S23\n0 0 0\n0 1 0",
        "# birth: 3, 6\n# survival: 2, 3\n.O.",
        '{"rule": "B36/S23", "cells": [[3, 2]]}',
        '{"rules": {"born": [3, 6], "survive": [2, 3]}, "cells": [[3, 2]]}',
        "P1\n# rule: highlife\n2 1\n0 1",
        "!Rule: B36/S23\nO",
        "!rule = highlife\nO",
    ],
)
def test_a_rule_is_not_overlooked(text):
    pattern = read(text)
    assert (str(pattern.rule), pattern.cells.population) == ("B36/S23", 1)
    assert not pattern.warnings


def test_a_second_pattern_gets_a_warning():
    [warning] = read("x = 1, y = 1\no!\nand also\nx = 2, y = 1\n2o!").warnings
    assert "another pattern starts on line 4" in warning.cause


@pytest.mark.parametrize(
    "words", ["A ship of B36/S23.", "Rules are made to be broken", "Rule: see the wiki", "Rule out"]
)
def test_a_sentence_names_no_rule(words):
    pattern = read(f"!{words}\nO")
    assert (pattern.rule, pattern.warnings, pattern.notes.comments) == (None, (), (words,))


def test_long_and_short_runs_mix():
    assert set(read("2o10b11o9b9o100$03o!").cells) == drawn(
        "OO" + "." * 10 + "O" * 11 + "." * 9 + "O" * 9
    ) | drawn("OOO", top=100)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("x = 3, y = 1\n2o\n o?!", r'line 3, column 3: "\?" is not'),
        ("x = 3, y = 1\n2o$\n00o!", "line 3, column 1: a count cannot be zero"),
        ("x = 3, y = 1\nAC!", "line 2, column 2: .* third state"),
        ("x = 3, y = 1, rule = JvN29\no!", "line 1, column 22: .* 29 states"),
        ("x = 3, y = 1, rule = B3/S23:Q5\no!", "line 1, column 22: .* not a grid"),
        ("A title\nx = 3, y = 1,\nrule = JvN29\no!", "line 3, column 8"),
        ("x = 9, y = 3\nbo$2bo...$3o!", "line 2, column 7: .* has been left out"),
        ("!Rule: B4/S345L\nO", "line 1, column 1: .* triangular"),
        ('{"rule": 110, "cells": [[3, 2]]}', "unknown rule"),
        ("[M2]\n*$\n4 1 0 0 0\n**$", "line 4, column 1: .* cut short"),
        ("x = 3, y = 3\n", "ends before its cells"),
        ("!a\n.O\n.?O\nOOO", "line 3, column 2"),
        (".O. glider\n..O\nOOO", "line 1, column 5"),
        ("A2B$BAC!", "LifeHistory"),
        (r"{\rtf1\ansi x = 1, y = 1\par o!}", "line 1, column"),
        ("!a\n.O.\n..O\nOOO ! tail", "line 4, column 5"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nBob", "line 4, column 1"),
        (".O?\n..O\nOOO", "line 1, column 3"),
        (".O\nsome words\nOOO", "line 2, column 1"),
        ("0 1 0\n0 1\n1 1 1", "line 2, column 4: this row has 2 cells"),
        ("0 1 0\n0 7 1\n1 1 1", "line 2, column 3"),
        ("NaN,1,0\n0,0,1\n1,1,1", "line 1, column 1: .NaN. is a mark too many"),
        ("0,1,0\n0,0,1\n#REF!,1,1", "line 3, column 1"),
        ("#Life 1.06\n1 2\n3\n", "line 3, column 1: expected x and y"),
        ("[M2]\n*$\n4 1 0 0 2\n", "line 3, column 9: square 2 points forwards"),
        ("[M2]\n*$\n5 1 0 0 0\n", "line 3, column 3: square 1 has level 3"),
        ("[M2]\n.........*$\n", "line 2, column 9"),
        ("[M2]\n*$\n999 0 0 0 0", "a level is from"),
        ("Dear all,\n\n...\n\nhere it is.\nRegards", "line 1, column 1: .* not a pattern"),
        ("<html><body><p>Error 404</p>\n1 2</body></html>", "web page"),
        ("#C only this\n", "only comments"),
        (b"\x89PNG\r\n\x1a\n\0", "binary file"),
        (gzip.compress(b"3o!" * 100, mtime=0)[:-12], "cut short"),
        (b"\x1f\x8bnonsense and more of it", "damaged"),
        ("999999999999o!", "limit for RLE"),
        ("xs5_33", "spells 4 cells"),
    ],
)
def test_bad_input_gets_its_cause(data, message):
    with pytest.raises(LifeError, match=message):
        read(data)


@pytest.mark.parametrize(
    "template",
    [
        "Nbo!",
        "oN$o!",
        "x = N, y = 1\no!",
        "#CXRLE Pos=N,0\no!",
        "#Life 1.06\nN 1",
        "[M2]\n#G N\n*$",
        "x=1,y=1,rule=B3/S23:TN\no!",
    ],
)
def test_a_number_with_a_million_digits(template):
    with pytest.raises(LifeError, match="digits"):
        read(template.replace("N", "7" * 10**6))


def test_a_gzip_bomb(monkeypatch):
    assert limits.MAX_BYTES >= 64 << 20 and limits.MAX_CELLS >= 20_000_000
    monkeypatch.setattr(decoding, "MAX_BYTES", 1 << 20)
    with pytest.raises(LifeError, match="limit"):
        read(gzip.compress(b"o" * (1 << 24)) * 1000)


def test_a_long_run_costs_no_more_than_its_text():
    cells = read("3b49000000o$2o5000o2b4096obo!").cells
    assert cells.population == 49_009_099 and tree.distinct_nodes(cells.root) < 200
    assert cells.bounds == (0, 0, 49_000_002, 1)
    row = {x for x, y in cells.cropped(Box(0, 1, 10**4, 1))}
    assert row == {*range(5002), *range(5004, 9100), 9101}


def test_a_huge_box_costs_nothing():
    far = 10**90
    assert set(read(f"o{far}bo{far}$o!").cells) == {(0, 0), (far + 1, 0), (0, far)}


def test_macrocell_stays_a_tree(run, fails):
    nodes = "".join(f"{level} {n} {n} {n} {n}\n" for n, level in enumerate(range(4, 101), 1))
    Path("big.mc").write_text("[M2]\n**$**$\n" + nodes)
    assert (
        run("load big.mc; step 1e9; save again.mc; load again.mc; info --json").json["population"]
        == 4**98
    )
    for command in (
        "cells",
        "show",
        "save x.cells",
        "save x.txt",
        "save x.png --scale 1",
        "save x.rle",
        "save x.lif",
    ):
        assert "NAME.mc" in fails(f"load big.mc; {command}")
    assert run("load big.mc; analyze --json").json["kind"] == "undecided"


def test_text_from_a_file_stays_text(cli):
    Path("a.rle").write_text("#N \x1b[31m<b>red\x07\n#C \x9b2J\u202e\no!")
    result = cli("-c", "load a.rle; info; save -")
    assert "?[31m<b>red?" in result.out
    assert not set("\x1b\x07\x9b\u202e") & set(result.out + result.err)


def test_a_folder_is_no_pattern(run, fails):
    Path("glider").mkdir()
    Path("stuff").mkdir()
    assert "is a folder" in fails("load stuff")
    assert len(run("load glider; cells").cells) == 5


def test_a_long_run_of_any_state_costs_no_more_than_its_text():
    cells = read("x = 1, y = 1, rule = WireWorld\nB49000000C300AB$2.300B!").cells
    assert cells.population == 49_000_602 and tree.distinct_nodes(cells.root) < 200
    states = cells.cropped(Box(48_999_999, 0, 49_000_400, 0)).states()
    assert [states[x, 0] for x in range(48_999_999, 49_000_302)] == [3, 3, *[1] * 300, 2]
    assert cells.cropped(Box(0, 0, 2, 1)).states() == {(0, 0): 2, (1, 0): 3, (2, 0): 3, (2, 1): 2}


RUNS = st.tuples(
    st.sampled_from(["", "2", "9", "31", "32", "33", "64", "700", "5000"]), st.sampled_from("bboo$")
)


@given(st.lists(RUNS, max_size=40))
def test_the_kernel_for_large_files_reads_as_python_does(runs):
    pytest.importorskip("llvmlite")
    body = "o" + "".join(map("".join, runs))
    quick = rle_body._by_kernel(body.replace("$", "\n").encode())
    assert quick or "00o" in body
    assert quick in (None, rle_body.read(body + "!", 0, len(body), ReadState()))


def test_a_large_file_with_a_fault_is_told_where(fails):
    Path("a.rle").write_text("x = 1, y = 1\n" + "ob" * 150_000 + "\n0o!")
    assert "line 3, column 1: a count cannot be zero" in fails("load a.rle")
