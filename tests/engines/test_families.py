"""In every rule family: the tally equals a naive grid, and each engine equals the tally."""

import csv
import hashlib
from pathlib import Path

import pytest
from helpers.boards import DATA, INSTALLED, SMALL_SIDES, boards, naive_step, worlds
from helpers.rules import FAMILIES
from hypothesis import given, settings
from hypothesis import strategies as st

from sparselife.engines.catalogue import TALLY
from sparselife.engines.stepper import Stepper

SOUPS = list(csv.DictReader((DATA / "rules.tsv").read_text().splitlines(), delimiter="\t"))
every_family = pytest.mark.parametrize("family", FAMILIES)


@every_family
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_the_tally_equals_a_naive_grid(family, data):
    board = data.draw(boards(worlds(SMALL_SIDES), rules=FAMILIES[family]))
    states, world = board.cells.states(), board.world
    for generation in range(board.generation, board.generation + 3):
        states = naive_step(states, board.rule, *world[:2], world.has_walls, generation)
    assert Stepper(TALLY).step(board, 3).cells.states() == states


@every_family
@settings(
    max_examples=settings().max_examples // 25
)  # each rule costs a native engine a compilation
@given(data=st.data())
def test_every_engine_equals_the_tally(family, data):
    rule = st.just(data.draw(FAMILIES[family]))
    for _ in range(5):
        board = data.draw(boards(worlds(), rules=rule))
        runs = data.draw(st.lists(st.integers(1, 12 // board.rule.range), min_size=1, max_size=2))
        wanted = Stepper(TALLY).step(board, sum(runs))
        for spec in (spec for spec in INSTALLED if spec is not TALLY):
            stepper, after = Stepper(spec), board
            for generations in runs:
                after = stepper.step(after, generations)
            assert after == wanted, spec.name


@pytest.mark.parametrize("row", SOUPS, ids=lambda row: row["rule"][:30])
def test_gollys_results(run, row):
    width, height = row["rule"].partition(":T")[2].split(",") if ":T" in row["rule"] else (0, 0)
    Path("a.rle").write_text(f"x = {width}, y = {height}, rule = {row['rule']}\n{row['rle']}\n")
    listing = run(
        f"size inf; load a.rle --states; step {row['generations']}; cells"
    ).out.splitlines()
    cells = [(*map(int, line.split()), 1)[:3] for line in listing]
    left, top = (min((cell[axis] for cell in cells), default=0) for axis in (0, 1))
    text = "".join(f"{x - left} {y - top} {state}\n" for x, y, state in cells)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == row["digest"]
