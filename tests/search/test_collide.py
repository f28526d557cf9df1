"""Every distinct collision, by the published counts."""

from collections import Counter

import pytest

from sparselife import Life, analyze


def collisions(run, arguments):
    return run(f"collide {arguments} --json").json["collisions"]


@pytest.mark.parametrize(
    ("target", "count", "vanishing"),
    [
        ("glider", 71, 28),
        ("block", 6, 3),
        ("tub", 6, 2),
        ("pond", 7, 1),
        ("blinker", 12, 3),
        ("beehive", 13, 4),
        ("boat", 25, 8),
    ],
)
def test_a_glider_meets(run, target, count, vanishing):
    found = collisions(run, target)
    assert (len(found), sum(each["objects"] == {} for each in found)) == (count, vanishing)


def test_the_order_does_not_matter(run):
    first, second = (collisions(run, pair) for pair in ("lwss block", "block lwss"))
    assert Counter(str(c["objects"]) for c in first) == Counter(str(c["objects"]) for c in second)


def test_each_is_a_source_that_does_as_it_says(run):
    for each in collisions(run, "block"):
        found = analyze(each["rle"])
        assert (found.objects or {}, found.settles_at) == (each["objects"], each["settles_at"])
        seen = run(f"size inf; load {each['rle']}; rewind 40; objects --json").json["objects"]
        assert sorted(thing["name"] for thing in seen) == ["block", "glider"]


def test_in_another_rule_the_source_says_so(run):
    [first, *_] = collisions(run, "tlife-t block")
    assert Life.load(first["rle"]).rule == "B3/S2-i34q"


def test_yields(run):
    assert len(collisions(run, "block --yields nothing")) == 3
    assert collisions(run, "block --yields Beehive") == collisions(run, "block --yields xs6_696")
    assert "4 beehives (1)" in run("collide block --yields beehive").out
    assert "no collision yields" in run("collide block --yields pulsar").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("block beehive", "neither of them moves"),
        ("r-pentomino", "first pattern does not repeat"),
        ("glider gun", "second pattern does not repeat"),
        ("block --yields beehave", "did you mean beehive?"),
        ("tlife-t frog", "cannot collide"),
    ],
)
def test_refusals(fails, arguments, cause):
    assert cause in fails(f"collide {arguments}")
