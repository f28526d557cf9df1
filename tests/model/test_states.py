"""Cells in several states behave as a dict from cells to states does."""

import pickle

from hypothesis import given
from hypothesis import strategies as st

from sparselife.model.cells import Cells, bytemap, states
from sparselife.model.geometry import Box
from sparselife.model.transform import SQUARE_SYMMETRIES
from sparselife.model.world import World

places = st.integers(-3, 3) | st.integers(-70, 70)
mappings = st.dictionaries(st.tuples(places, places), st.integers(1, 3) | st.integers(1, 255))
BOX = Box(-40, -2, 33, 50)


@given(mappings, mappings)
def test_set_operations_keep_states(a, b):
    first, second = Cells.in_states(a), Cells.in_states(b)
    assert first.states() == a and first.population == len(a)
    assert first | second == Cells.in_states(a | b)
    assert first & second == Cells.in_states({cell: n for cell, n in a.items() if cell in b})
    assert first - second == Cells.in_states({cell: n for cell, n in a.items() if cell not in b})
    assert (first == second) == (a == b) and (first == Cells.of(a)) == (set(a.values()) <= {1})
    assert pickle.loads(pickle.dumps(first)) == first


@given(mappings, st.sampled_from(SQUARE_SYMMETRIES))
def test_moves_keep_states(a, turn):
    cells = Cells.in_states(a)
    assert turn.of(cells).states() == dict(zip(turn.each(a), a.values(), strict=True))
    assert cells.cropped(BOX).states() == {cell: n for cell, n in a.items() if BOX.holds(cell)}
    for world in (World(141, 141), World.from_grid("K141*,141")):
        assert world.wrapped(cells).states() == {world.wrap(cell): n for cell, n in a.items()}


@given(mappings, st.integers(1, 256))
def test_selecting_by_state(a, state):
    cells = Cells.in_states(a)
    parts = states.by_state(cells)
    assert list(parts) == sorted(set(a.values()))
    assert {cell: n for n, part in parts.items() for cell in part} == a
    assert set(states.from_state_up(cells, state)) == {cell for cell in a if a[cell] >= state}
    assert set(states.in_state_one(cells)) == {cell for cell in a if a[cell] == 1}
    assert states.in_state(cells, state).states() == dict.fromkeys(a, state)


@given(mappings, mappings, places)
def test_as_bytes(a, b, dx):
    cells = Cells.in_states(a) | Cells.in_states(b).shifted(
        dx, 1
    )  # so that the planes' grids differ
    stretches = list(bytemap.stretches(cells))
    assert bytemap.from_stretches(stretches) == cells
    assert stretches == sorted(stretches, key=lambda each: each[1::-1])
    assert all(row[0] and row[-1] for _, _, row in stretches)
    assert bytemap.unpack(bytemap.pack(cells, BOX, 96), 96, BOX, 256) == cells.cropped(BOX)
