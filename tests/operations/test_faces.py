"""A command and the Python API get the same from the operations under them."""

import pytest

from sparselife import Life, analyze


def test_python_warns_of_the_default_edge_once():
    with pytest.warns(UserWarning, match='default torus; size="inf"') as caught:
        Life.load("glider").step(60).step(300).step(300)
    assert len(caught) == 1 and caught[0].filename == __file__
    with pytest.warns(UserWarning, match="default torus"):
        analyze(Life.load("r-pentomino"))


def test_a_gif_keeps_to_the_memory_cap(fails):
    explosion = "engine --memory 1; rule seeds; size inf; random --seed 1"
    assert "memory cap of 1 MB" in fails(f"{explosion}; save a.gif --frames 2 --step 3000")
