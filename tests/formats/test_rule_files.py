"""`.rule` files: where they are found, what is wrong with them, and how far they may go."""

import pickle
import zipfile
from pathlib import Path

import pytest
from helpers.rules import rule_files
from hypothesis import given
from hypothesis import strategies as st

from sparselife import Life, LifeError
from sparselife.formats import rule_file
from sparselife.model.rules import transitions, trees
from sparselife.storage import autosave
from sparselife.storage import rule_files as search_path

HEAD = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n"
EAST = HEAD + "var a={0,1,2}\nvar b={a}\nvar c={a}\na,b,c,b\n"  # each cell takes its west's state
WEST = EAST.replace("c,b\n", "c,c\n")
PATTERN = "#CXRLE Pos=0,0\nx = 2, y = 1, rule = Drift\nAB!\n"
TREE = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=5\n1 0 1\n2 0 0\n3 1 1\n4 2 2\n5 3 3\n"


@pytest.fixture(autouse=True)
def without_golly(monkeypatch):
    monkeypatch.setattr(search_path, "gollys_rule_folders", lambda: ["golly"])
    monkeypatch.delenv("SPARSELIFE_PATH", raising=False)


def write(path, text):
    if ".zip/" in path:
        archive, name = path.split(".zip/")
        with zipfile.ZipFile(f"{archive}.zip", "a") as files:
            files.writestr(name, text)
    else:
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(text)


def drift(run, source="in/a.rle"):
    return min(run(f"load {source}; step; cells").cells)[0]


def test_the_order_of_the_places(run, fails, monkeypatch):
    monkeypatch.setenv("SPARSELIFE_PATH", "missing:mine:theirs.zip")
    write("in/a.rle", PATTERN)
    assert ".rule file beside" in fails("load in/a.rle")
    for turn, place in enumerate(["golly", "theirs.zip/deep", "mine", ".", "in"]):
        write(f"{place}/Drift.rule", (EAST, WEST)[turn % 2])
        assert drift(run) == (1, -1)[turn % 2]
    write("in/a.rle", PATTERN + WEST)
    assert drift(run) == -1


def test_a_rule_in_the_patterns_archive(run):
    write("a.zip/a.rle", PATTERN)
    write("a.zip/Drift.rule", EAST)
    assert drift(run, "a.zip") == drift(run, "a.zip/a") == 1


@pytest.mark.parametrize("engine", ["tally", "bigint", "hashlife", "auto"])
def test_an_edited_rule_takes_effect(run, engine):
    write("a.rle", PATTERN)
    for text, x in ((EAST, 99), (WEST, -99)):
        write("Drift.rule", text)
        assert min(run(f"engine {engine}; load a; step 99; cells").cells) == (x, 0, 1)


@pytest.mark.parametrize(
    "name", ["../Drift", "..\\Drift", "sub/Drift", "{}/Drift", "../Drift.rule"]
)
def test_a_name_cannot_leave_the_folders(fails, monkeypatch, tmp_path, name):
    for path in ("Drift.rule", "in/a.rle", "in/sub/Drift.rule"):
        write(path, PATTERN.replace("Drift", name.format(tmp_path)) if "rle" in path else EAST)
    monkeypatch.chdir("in")
    assert "unknown rule" in fails("load a.rle")
    assert "unknown rule" in fails(f"rule '{name.format(tmp_path)}'")


def test_names(run):
    write("My_Rule-1.rule", EAST + "@NAMES\n2 \x1b[31mred\n")
    write("My_Rule-shared.rule", "@RULE x\n@COLORS\n0 0 9 0 0 255 a gradient\n1 1 2 3\n7 1 1 1\n")
    for name in ("My/Rule-1", "my-rule-1", "My_Rule-1.rule"):
        assert run(f"rule {name}; rule").out == "My_Rule-1\n"
    assert Life(rule="My_Rule-1")._board.rule.colours == {1: (1, 2, 3), 2: (0, 0, 255)}
    assert "state 2 (?[31mred)" in run("rule My_Rule-1; set 0 0 2; why 0 0").out


def test_a_save_carries_a_rule_that_would_not_be_found(run):
    write("in/a.rle", PATTERN)
    write("in/Drift.rule", EAST)
    result = run("load in/a; save in/b; save c; save c.mc; set 5 5 2")
    assert "@RULE" not in Path("in/b.rle").read_text() and "warning" not in result.err
    board = Life.load("in/a.rle")._board
    autosave.Keeper().keep([autosave.Drawing(None, (board._replace(generation=1), board))])
    Path("in/Drift.rule").unlink()
    assert drift(run, "c.rle") == drift(run, "c.mc") == drift(run, "last") == 1


def test_lifehistory(run):
    write("a.rle", "x = 3, y = 1, rule = LifeHistory\nCAE!")
    states = {"load a": set(), "load a --states": {1, 3, 5}, "rule LifeHistory; load a": {1, 3, 5}}
    states["load a --states; step; save b; load b"] = {1, 4}
    states["load a --states; save b.mc; load b.mc"] = {1, 3, 5}
    for commands, wanted in states.items():
        assert {state for cell in run(f"{commands}; cells").cells for state in cell[2:]} == wanted
    assert run("load a --states; step; rule life; info --json").json["population"] == 3
    assert Life.load("a.rle", states=True).rule == "LifeHistory"
    write("a.rle", "x = 3, y = 1, rule = LifeSuper\nCAE!")
    assert run("load a --states; rule").out == "LifeHistory\n"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@RULE Drift\nwords", "no @TABLE and no @TREE"),
        (HEAD.replace("n_states:3\n", ""), "line 2, .*no `n_states:`"),
        (HEAD.replace(":3", ":257"), "line 3, .*from 2 to 256"),
        (HEAD.replace("oneDimensional", "Margolus"), "line 4, .*Margolus"),
        (HEAD.replace("none", "rotate4"), "line 5, .*rotate4"),
        (HEAD + "symmetries:reflect", "line 6, .*only one"),
        (HEAD + "0,1,0", "line 6, .*has 4 entries"),
        (HEAD + "\n0,1,0,3", "line 7, .*state 3"),
        (HEAD + "0,x,0,1", "line 6, .*neither"),
        (HEAD + "var a={}", "line 6, .*empty"),
        (HEAD + "var a={1,2}\n1,0,0,a", "line 7, .*one of the inputs"),
        (HEAD + "0001", "state 0 among"),
        (TREE.replace("1 0 1", "1 0 2"), "line 5, .*state 2"),
        (TREE.replace("3 1 1", "3 1 4"), "line 7, .*not an earlier node"),
        (TREE.replace("3 1 1", "3 1"), "line 7, .*2 more numbers"),
        (TREE.replace("=5", "=6"), "line 9, .*ends after 5"),
        (TREE.replace("=4", "=6"), "line 3, .*4 or 8"),
        (TREE.replace("=5", "=999999999"), "line 4, .*limit"),
        (
            HEAD.replace(":3", ":256").replace("oneDimensional", "Moore")
            + "".join(f"var {name}={{{str([*range(256)])[1:-1]}}}\n" for name in "abcd")
            + "a,a,b,b,c,c,d,d,0,a",
            "line 10, .*500,000 transitions, which is the limit",
        ),
    ],
    ids=lambda value: value[-20:],
)
def test_a_fault_is_named_with_its_line(text, cause):
    write("Drift.rule", text)
    with pytest.raises(LifeError, match=f"Drift.rule[,:] .*{cause}"):
        Life(rule="Drift")


def test_a_fault_in_a_rule_after_a_pattern_has_the_files_line(fails):
    write("a.rle", PATTERN + HEAD + "0,1")
    assert "a.rle, line 9," in fails("load a")
    write("b.rule", EAST)
    assert "not a pattern" in fails("load b.rule")


def test_a_tree_too_large_grows_as_it_is_used(monkeypatch):
    monkeypatch.setattr(transitions, "_MOST_WORK", 10)
    write("a.rle", PATTERN + EAST + "# not yet read")
    life = pickle.loads(pickle.dumps(Life.load("a.rle")))
    assert not life._board.rule.is_whole
    assert life.step(10**6).cells == {(10**6, 0), (10**6 + 1, 0)}
    monkeypatch.setattr(trees, "MAX_ENTRIES", 3)
    write("a.rle", PATTERN + EAST + "# nor this")
    with pytest.raises(LifeError, match="branches, which is the limit"):
        Life.load("a.rle").step()


@given(rule_files, st.data())
def test_a_damaged_file_gives_a_rule_or_our_own_error(text, data):
    junk = st.sampled_from([*"@#{},=: \n-019a²", "var ", "9" * 5000, "@TREE\n", "@COLORS\n", ""])
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(text)))
        text = text[:start] + data.draw(junk) + text[start + data.draw(st.integers(0, 9)) :]
    try:
        rule = rule_file.read(text, "Random")
    except LifeError as error:
        assert str(error).isprintable()
        return
    assert 0 <= rule.next_state(1, sum(weight for _, _, weight in rule.neighbourhood)) < rule.states
