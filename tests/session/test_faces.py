"""A command and the Python API get the same from the operations under them."""

import pytest

from sparselife import Life


def test_a_warning_names_its_remedy_and_its_caller_in_python():
    with pytest.warns(UserWarning, match=r'\.save\("NAME.rle"\)') as caught:
        Life.load("wireworld-clock").save("a.lif")
    assert caught[0].filename == __file__


def test_a_gif_keeps_to_the_memory_cap(fails):
    explosion = "engine --memory 1; rule seeds; size inf; random --seed 1"
    assert "memory cap of 1 MB" in fails(f"{explosion}; save a.gif --frames 2 --step 3000")
