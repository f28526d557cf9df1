"""The world until a size is chosen: the torus never changes a pattern's story unasked."""

import subprocess
from pathlib import Path

import pytest
from helpers.boards import DATA, GLIDER, drawn
from helpers.viewer import Viewer
from hypothesis import given
from hypothesis import strategies as st

from sparselife import Life, Pattern, analyze
from sparselife.model.world import DEFAULT_WORLD
from sparselife.storage import library

TORUS, PLANE = "T80,40", None
BLINKER_ACROSS = "set 79 5; set 0 5; set 1 5"
R_PENTOMINO = drawn(".OO OO. .O.", 10, 10)
DRAWN = "; ".join(f"set {x} {y}" for x, y in R_PENTOMINO)


@pytest.mark.parametrize(
    ("commands", "grid", "population"),
    [
        ("load glider; step 320", TORUS, 5),
        ("load pulsar", TORUS, 48),
        ("load queen-bee", TORUS, 23),
        ("place glider 0 0; place glider 10 2", TORUS, 10),
        ("place block 0 0; place block 78 20", TORUS, 8),
        ("place block 0 0; place block 78 0; step 9", PLANE, 8),  # they would touch
        ("load gun; step 3000", PLANE, 536),
        ("load diehard", PLANE, 7),
        ("load sir-robin", PLANE, 282),
        ("load soup:demo4; settle", PLANE, None),
        ("place r-pentomino; settle", PLANE, 116),
        ("place r-pentomino 78 38; settle", PLANE, 116),
        ("place glider 0 0; place block 20 0", PLANE, 9),
        ("place glider -1 0", PLANE, 5),
        ("place glider 80 0", PLANE, 5),
        ("place glider 0 0 --advance -40", PLANE, 5),
        ("set -1 0; set 0 0; set 1 0; step", PLANE, 3),
        ("set 79 0; unset -1 0", TORUS, 1),
        (DRAWN, TORUS, 5),
        (f"{DRAWN}; place block 50 30", PLANE, 9),
        ("load gun; set 0 0", PLANE, 37),
        ("load gun; clear", TORUS, 0),
        ("load gun; clear; undo", PLANE, 36),
        ("load gun; random 100%", TORUS, 3200),
        ("load 'x = 1, y = 1, rule = B3/S23:T9,9 o!'; place r-pentomino", "T9,9", 5),
        ("load 'x = 1, y = 1, rule = B3/S23:T9,9 o!'; clear", TORUS, 0),
        ("place glider 78 38; step 8", TORUS, 5),
        ("place block 9 9; place glider 78 38; step 40; place acorn 40 20", TORUS, None),
        ("load glider; step 80; place acorn", TORUS, 12),
        ("random 0.001 --seed 1; place gun", TORUS, None),
        ("random --seed 1; set -1 -1", TORUS, None),
        ("random --seed 1 --area 9x9; place gun 0 0", PLANE, None),
        (f"{BLINKER_ACROSS}; step; place gun 9 9", TORUS, 39),
        (f"{BLINKER_ACROSS}; clear; place gun 9 9", PLANE, 36),
        (f"{BLINKER_ACROSS}; load block; place gun 0 0", PLANE, 40),
        ("size 80 40; load gun; step 3000", TORUS, 21),
        ("size 80 40; set -1 0; place r-pentomino", TORUS, 6),
        ("size inf; load glider; clear", PLANE, 0),
        ("rule R30,C0,S0-9,B99; load block", PLANE, 4),  # it would be its own neighbour
    ],
)
def test_which_world_it_is(run, commands, grid, population):
    result = run(f"{commands}; info --json")
    assert result.json["grid"] == grid and "warning" not in result.err
    assert population in (None, result.json["population"])


@pytest.mark.parametrize(
    "commands",
    [
        "load acorn; step 99",
        "place r-pentomino; place block",
        "place glider 0 0; place glider 10 2 --flip x; step 99",
        "place glider 0 0 --advance -9; place glider 10 2 --flip x --advance -9; step 99",
        "set -1 0; set 0 0; set 1 0; step",
    ],
)
def test_on_the_plane_it_is_as_if_that_had_been_chosen(run, commands):
    result = run(f"{commands}; cells")
    assert result.out == run(f"size inf; {commands}; cells").out and "plane" in result.err


def test_the_famous_figures(run):
    assert run("load acorn; analyze --json").json["settles_at"] == 5206
    assert run("load r-pentomino; settle; info --json").json["generation"] == 1103
    assert run("load glider; step 320; cells").cells == run("load glider; cells").cells
    assert analyze(Life.load("acorn")).settles_at == 5206
    assert analyze(Life(R_PENTOMINO)).settles_at == 1103


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["block", "blinker", "glider", "lwss", "pentadecathlon"]),
            st.sampled_from([0, 1, 30, 66, 69]),
            st.sampled_from([0, 1, 15, 33, 35]),
        ),
        min_size=1,
        max_size=3,
    )
)
def test_what_stays_on_the_torus_goes_on_as_on_the_plane(parts):
    life, plane = Life(), Life(size="inf")
    for part in parts:
        life, plane = life.place(*part), plane.place(*part)
    wrap = DEFAULT_WORLD.wrap if life.grid else tuple
    assert sorted(life.step(500).cells) == sorted(map(wrap, plane.step(500).cells))


def test_whatever_spreads_in_the_library_opens_on_the_plane():
    for entry in library.entries():
        if entry.kind in ("gun", "methuselah", "growth", "still life"):
            assert Life.load(entry.name).grid == (TORUS if entry.kind == "still life" else PLANE)


@pytest.mark.usefixtures("bgolly")
@pytest.mark.parametrize(("name", "algorithm"), [("a.rle", "QuickLife"), ("a.mc", "HashLife")])
def test_a_saved_gun_fires_for_ever_in_golly(run, name, algorithm):
    run(f"load gun; step 20; save {name}")
    golly = ["bgolly", "-a", algorithm, "-m", "3000", name]
    assert subprocess.check_output(golly, text=True).split()[-2:] == ["3,000:", "536"]


@pytest.mark.parametrize(
    ("commands", "names_grid"),
    [
        ("load gun; step 500", False),
        ("load glider; step 340", False),
        ("size inf; load glider", False),
        ("place glider 78 38; step 40", False),
        (f"{BLINKER_ACROSS}; step; place r-pentomino 30 20", False),  # which keeps the torus
        ("place glider 79 0", True),
        ("set 0 5; set 0 6; set 79 5; set 79 6; step", True),  # a block that needs the seam
        ("size 80 40; load gun", True),
        ("load gun; size 80 40; clear; place gun", True),
        ("random", True),
    ],
)
@pytest.mark.parametrize("name", ["a.rle", "a.mc", "a.txt"])
def test_what_a_save_names_and_how_it_comes_back(run, commands, names_grid, name):
    before = run(f"{commands}; save {name}; info --json; cells").out
    assert (TORUS in Path(name).read_text()) == names_grid
    assert run(f"load {name}; save again-{name}; info --json; cells").out == before
    assert Path(f"again-{name}").read_text() == Path(name).read_text()
    assert run(f"size inf; load {name}; info --json").json["grid"] == (
        (names_grid and TORUS) or None
    )


def test_a_saved_drawing_that_spreads_opens_on_the_plane_where_it_was(run):
    assert run(f"{DRAWN}; save a.rle; load a.rle; cells").cells == R_PENTOMINO
    assert run("load a.rle; settle; info --json").json["generation"] == 1103


def test_a_gun_that_a_release_saved_from_the_default_torus():
    gun = Life.load(DATA / "saved/2/default-gun.rle")
    assert (gun.grid, gun.generation, gun.bounds) == (PLANE, 7, (22, 16, 57, 24))
    assert gun.pattern == Pattern.load("gun").moved_to(22, 16).step(7)


def test_likewise_from_python():
    for life, grid, names_grid in (
        (Life.load("gun"), PLANE, False),
        (Life(), TORUS, False),
        (Life(GLIDER), TORUS, False),
        (Life(GLIDER).place("block", 9, 9), PLANE, False),
        (Life(GLIDER, size="80x40"), TORUS, True),
        (Life([(-1, 0)]), PLANE, False),
        (Life([(79, 5), (0, 5), (1, 5)]), TORUS, True),
        (Life.random(seed=1).place("gun", 9, 9), TORUS, True),
    ):
        life.save("a.rle")
        assert (life.grid, TORUS in Path("a.rle").read_text()) == (grid, names_grid)
        assert Life.load("a.rle") == life


def test_one_key_leaves_the_torus():
    viewer = Viewer("load glider; step 400", delay=0).send("i")
    viewer.until(lambda: viewer.board.generation > 410)
    assert "plane" in viewer.status
    assert Viewer("place glider 79 0").send(" ", "i").board.cells.bounds.width == 3
    assert "default torus" in Viewer("size 30 30; load glider").send("i").text


@pytest.mark.parametrize("name", ["gosper-glider-gun", "acorn", "spacefiller"])
def test_the_menu_and_a_stamp_follow_the_same_rule(name):
    assert "plane" in Viewer().send(*name, "enter").status
    assert "90x50" in Viewer("size 90 50").send(*name, "enter").status
    viewer = Viewer("load block").send("e", "m", *name, "enter", " ")
    assert "plane" in viewer.status and "now on the unbounded plane" in viewer.text
