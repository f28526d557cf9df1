"""`predecessor` in Python."""

import subprocess
import sys
from pathlib import Path

import pytest
from helpers.boards import needs_solver

from sparselife import LifeError, Pattern, predecessor


@needs_solver
def test_it_steps_back_to_the_very_cells():
    word = Pattern.load("text:HI", rule="highlife").shift(-(10**30), 7)
    assert predecessor(word, 2).step(2) == word
    assert predecessor("block", smallest=True).population == 3


@needs_solver
def test_none_is_a_proof():
    assert predecessor(Pattern([(0, 0)]), margin=0) is None
    assert predecessor(Pattern([(0, 0), (1, 0)], rule="B8/S")) is None


@needs_solver
def test_a_timeout_is_no_proof():
    with pytest.raises(TimeoutError):
        predecessor("text:SPARSELIFE", 6, timeout=0.1)


@needs_solver
def test_a_program_needs_no_main_guard():
    Path("mine.py").write_text("import sparselife; print(bool(sparselife.predecessor('glider')))")
    assert subprocess.check_output([sys.executable, "mine.py"]) == b"True\n"


def test_nothing_comes_from_nothing():
    assert predecessor(Pattern()) == Pattern()


@pytest.mark.parametrize("wrong", [{"generations": 0}, {"margin": -1}, {"timeout": float("nan")}])
def test_wrong_arguments(wrong):
    with pytest.raises(LifeError, match=next(iter(wrong)).rstrip("s")):
        predecessor("glider", **wrong)
