"""The torus that nobody chose misleads nobody."""

import subprocess
import warnings
from pathlib import Path

import pytest
from helpers.boards import GLIDER
from helpers.viewer import Viewer

from sparselife import Life, analyze
from sparselife.storage import library


@pytest.mark.usefixtures("bgolly")
@pytest.mark.parametrize(("name", "algorithm"), [("a.rle", "QuickLife"), ("a.mc", "HashLife")])
def test_a_saved_gun_fires_for_ever_in_golly(run, name, algorithm):
    run(f"load gun; step 20; save {name}")
    golly = ["bgolly", "-a", algorithm, "-m", "3000", name]
    assert subprocess.check_output(golly, text=True).split()[-2:] == ["3,000:", "536"]


@pytest.mark.parametrize(
    ("commands", "names_grid"),
    [
        ("load gun", False),
        ("load gun; step 50", False),
        ("set 0 0; set 1 0; set 2 1", False),
        ("random --seed 1 --area 8x8", False),
        ("load gun; plot 500", False),
        ("load gun; step 500; reset", False),
        ("load gun; step 500", True),
        ("place glider 79 0", True),
        ("set 0 5; set 0 6; set 79 5; set 79 6; step", True),  # a block that needs the seam
        ("size 80 40; load gun", True),
        ("load gun; size 80 40; clear; place gun", True),
        ("random", True),
    ],
)
@pytest.mark.parametrize("name", ["a.rle", "a.mc"])
def test_what_a_save_names_and_how_it_comes_back(run, commands, names_grid, name):
    before = run(f"{commands}; save {name}; info; cells").out
    assert ("T80,40" in Path(name).read_text()) == names_grid
    after = run(f"load {name}; save again-{name}; info; cells").out
    assert after[after.index("generation") :] in before
    assert Path(f"again-{name}").read_text() == Path(name).read_text()
    assert run(f"size inf; load {name}; info --json").json["grid"] == (
        "T80,40" if names_grid else None
    )


def test_likewise_from_python():
    for life, names_grid in (
        (Life.load("gun"), False),
        (Life(GLIDER), False),
        (Life(GLIDER, size="80x40"), True),
        (Life([(-1, 0)]), True),
    ):
        life.save("a.rle")
        assert ("T80,40" in Path("a.rle").read_text()) == names_grid
        assert Life.load("a.rle") == life


@pytest.mark.parametrize("steps", ["", "step 2000; "])
def test_analyze_gives_the_planes_answer_too(run, steps):
    result = run(f"load acorn; {steps}analyze --json")
    assert result.json["grid"] == "T80,40"
    assert "on the plane: settles at generation 5,206, with 633 cells" in result.err
    assert "grows by 5 cells" in run(f"load gun; {steps}analyze").err


@pytest.mark.parametrize(
    "commands", ["load diehard", "load glider; step 400", "size 80 40; load acorn", "random"]
)
def test_but_only_if_the_default_torus_changed_it(run, commands):
    assert "on the plane" not in run(f"{commands}; analyze").err


def test_python_hears_of_the_planes_answer():
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert analyze(Life.load("acorn")).settles_at == 1297
    assert "5,206" in str(caught[-1].message) and analyze("acorn").grid is None


def test_one_key_goes_on_as_if_there_had_been_no_edges():
    viewer = Viewer("load gun; step 3000").send(" ", "n", "x", "l")
    assert "crossed the edge" in viewer.text
    viewer.send("i").until(lambda: viewer.board.generation == 3001)
    assert viewer.board.population == Life.load("gun", size="inf").step(3001).population
    assert "plane" in viewer.status and "crossed" not in viewer.send("x").text
    assert viewer.send("u").board.generation == 3001 and "80x40" in viewer.status


def test_that_key_keeps_playing_and_serves_an_edited_board():
    viewer = Viewer("load glider; step 400", delay=0).send("i")
    viewer.until(lambda: viewer.board.generation > 410)
    assert "plane" in Viewer("place glider 79 0").send("i").status
    assert "default torus" in Viewer("size 30 30; load glider").send("i").text


@pytest.mark.parametrize("name", ["gosper-glider-gun", "acorn", "spacefiller"])
def test_the_menu_opens_what_spreads_on_the_plane(name):
    assert library.find(name).spreads
    assert "plane" in Viewer().send(*name, "enter").status
    assert "90x50" in Viewer("size 90 50").send(*name, "enter").status
