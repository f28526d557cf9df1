"""Boards for tests: drawn, generated, and stepped by the plainest means."""

import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import strategies as st

from helpers.rules import life_like, naive_state
from sparselife.engines.catalogue import ENGINES
from sparselife.jit import has_compiler
from sparselife.model.board import Board
from sparselife.model.cells import Cells
from sparselife.model.world import Edges, World

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, "-m", "sparselife"]
INSTALLED = [spec for spec in ENGINES.values() if spec.is_installed]

needs_fast = pytest.mark.skipif(not has_compiler(), reason="needs llvmlite")
needs_solver = pytest.mark.skipif(not find_spec("pysat"), reason="needs python-sat")
every_engine = pytest.mark.parametrize("spec", INSTALLED, ids=lambda spec: spec.name)


def drawn(picture, left=0, top=0):
    """Rows are separated by spaces."""
    rows = enumerate(picture.split(), top)
    return {(x, y) for y, row in rows for x, mark in enumerate(row, left) if mark == "O"}


GLIDER = drawn(".O. ..O OOO")


def shape(cells):
    return set(Cells.of(cells).moved_to(0, 0))


def naive_step(states, rule, width, height, walls, generation=0):
    """Visits every place of a grid and looks around it. Shares no code with the engines."""
    if not states:
        return {}

    def places(side, used):
        return range(side) if side else range(min(used) - rule.range, max(used) + rule.range + 1)

    def state_at(x, y):
        if walls:
            return states.get((x, y), 0)
        return states.get((x % width if width else x, y % height if height else y), 0)

    following = {}
    for x in places(width, [x for x, _ in states]):
        for y in places(height, [y for _, y in states]):
            following[x, y] = naive_state(rule, lambda dx, dy: state_at(x + dx, y + dy), generation)  # noqa: B023
    return {cell: state for cell, state in following.items() if state}


SMALL_SIDES = (1, 2, 3, 5, 8, 13, None)
AWKWARD_SIDES = (*SMALL_SIDES, 31, 32, 33, 63, 64, 65, 97, 255, 256, 257, 1009, 2_000_000_000)
TWISTED = ["T9+2,7", "T8,6-1", "K8*,5", "K7,6*", "K8*+1,5", "K5,6*+1", "C7,6", "S7"]


def worlds(sides=AWKWARD_SIDES):
    side = st.sampled_from(sides)
    return st.builds(World.sized, side, side, st.sampled_from([Edges.TORUS, Edges.WALLS]))


any_worlds = worlds() | st.sampled_from(TWISTED).map(World.from_grid)


@st.composite
def boards(draw, worlds=any_worlds, reach=2**70, rules=life_like):
    """A patch of noise: in a corner, or the middle, or far out along an unbounded side."""
    world = draw(worlds)

    def start(side):
        spots = [-6, side // 2, side - 13] if side else [-6, 27, reach, -reach]
        return draw(st.sampled_from(spots))

    left, top = start(world.width), start(world.height)
    chance = draw(st.randoms(use_true_random=True))
    patch = [(left + chance.randrange(12), top + chance.randrange(12)) for _ in range(70)]
    cells = filter(None, map(world.wrap, patch[: draw(st.sampled_from([70, 70, 30, 4, 0]))]))
    rule = draw(rules)
    states = {cell: chance.choice([1, chance.randrange(1, rule.states)]) for cell in cells}
    return Board(Cells.in_states(states), world, rule, chance.randrange(2) if rule.has_b0 else 0)
