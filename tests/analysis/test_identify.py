"""The infobox of `analyze`, what grows emit, and `objects`."""

import pytest

from sparselife import Life, analyze


@pytest.mark.parametrize(
    ("name", "mod", "heat", "volatility", "strict", "rotor", "stator", "kinetic", "symmetry"),
    [  # as in LifeWiki, where it gives them
        ("blinker", 1, 4, 0.80, 0.80, 4, 1, "+c*c", "D4_+1"),
        ("beacon", 2, 2, 0.25, 0.25, 2, 6, "xk", "D4_x4"),
        ("pulsar", 3, 42.7, 0.73, 0.73, 64, 24, "*c", "D8_1"),
        ("mold", 2, 7, 0.63, 0.53, 12, 7, "n/", "C1"),
        ("figure-eight", 8, 16.5, 1, 1, 42, 0, "xk", "D4_x4"),
        ("tumbler", 7, 10.3, 1, 0.88, 50, 0, "-c+c", "D2_+1"),
        ("pentadecathlon", 15, 22.4, 1, 1, 80, 0, "+e", "D4_+2"),
        ("block", 1, 0, 0, None, 0, 4, "*k", "D8_4"),
        ("glider", 2, 4, None, None, None, None, None, "C1"),
        ("lwss", 2, 11, None, None, None, None, None, "C1"),
    ],
)
def test_infoboxes(name, mod, heat, volatility, strict, rotor, stator, kinetic, symmetry):
    across_the_corner = Life([(x - 41, y - 21) for x, y in Life.load(name).cells], size="80x40")
    for found in map(analyze, (name, Life.load(name).step(1), across_the_corner)):
        assert (found.mod, round(found.heat, 1), found.rotor) == (mod, heat, rotor)
        assert (found.stator, found.kinetic_symmetry, found.symmetry) == (stator, kinetic, symmetry)
        assert found.volatility == pytest.approx(volatility, abs=0.005)
        assert found.strict_volatility == pytest.approx(strict, abs=0.005)


def test_populations_and_a_quarter_mod():
    found = analyze("pentadecathlon")
    assert (found.population, found.min_population, found.max_population) == (12, 12, 40)
    assert (analyze("pinwheel").mod, analyze("pinwheel").kinetic_symmetry) == (1, "nrk")


def test_two_periods_together_have_no_strict_rotor(run):
    found = run("size inf; place blinker 0 0; place pulsar 20 0; analyze --json").json
    assert (found["period"], found["rotor"], found["strict_volatility"]) == (6, 68, 0)


def test_what_leans_on_the_edges_has_heat_but_no_shape():
    found = analyze(Life([(x, y) for x in range(8) for y in (0, 2)], size="8x4"))
    assert (found.heat, found.stator, found.symmetry) == (0, 16, None)


@pytest.mark.parametrize(
    ("name", "emits"),
    [("gun", {"xq4_153": 1}), ("space-rake", {"xq4_153": 1}), ("blinker-puffer", {"xp2_7": 1})],
)
def test_emissions(name, emits):
    assert analyze(name).emits == emits


def objects(run, commands):
    return run(f"{commands}; objects --json").json["objects"]


def test_where_things_are_and_where_they_go(run):
    found = objects(run, "size inf; place glider -5 2 --flip x; place r-pentomino 20 9")
    place = {"width": 3, "height": 3, "population": 5}
    assert found == [
        {"name": "glider", "apgcode": "xq4_153", "x": -5, "y": 2, **place}
        | {"period": 4, "dx": -1, "dy": 1},
        {"name": None, "apgcode": None, "x": 20, "y": 9, **place}
        | {"period": None, "dx": None, "dy": None},
    ]
    assert "going south-west" in run("place glider --flip x; objects").out


@pytest.mark.parametrize(
    ("name", "period"), [("pentadecathlon", 15), ("queen-bee-shuttle", 30), ("hwss", 4)]
)
def test_an_object_is_one_in_every_phase(run, name, period):
    for phase in range(period):
        found = objects(run, f"size inf; load {name}; step {phase}; place block 0 60")
        assert [each["name"] for each in found] == [name, "block"]


def test_neighbours_are_told_apart(run):
    assert [each["x"] for each in objects(run, "place 2ob2o$2ob2o! 4 4")] == [4, 7]
    found = objects(run, "size 30 20; place glider 28 19; place block 4 4")
    assert [(each["name"], each["x"], each["y"]) for each in found][1] == ("glider", 28, 19)
    assert objects(run, "clear") == []


def test_a_guns_gliders_are_seen(run):
    found = objects(run, "size inf; load gun; step 300")
    assert sum(each["name"] == "glider" for each in found) == 10


@pytest.mark.parametrize(
    ("rule", "source", "name"),
    [
        ("highlife", "glider", "glider"),
        ("tlife", "glider", "glider"),
        ("23/3/3", "block", "block"),
        ("antilife", "blinker", "blinker"),
        ("tlife", "xq5_27", "tlife-t"),
        ("B3/S2", "beehive", "beehive"),
        ("B2/S", "o$bo!", None),
        ("B2/S3", "block", None),
    ],
)
def test_names_hold_where_the_behaviour_does(rule, source, name):
    assert analyze(Life.load(source, size="inf", rule=rule), limit=256).name == name
