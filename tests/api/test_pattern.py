"""`Pattern` against frozensets; arrays; and the examples."""

import doctest
import operator
import pickle
import runpy
import subprocess
import sys
from importlib import import_module

import nbformat
import numpy as np
import pytest
from helpers.boards import GLIDER, ROOT
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from nbclient import NotebookClient
from PIL import Image

from sparselife import Life, LifeError, Pattern, analyze

coordinates = st.integers(-40, 40)
sets = st.frozensets(st.tuples(coordinates, coordinates), max_size=30)
EXAMPLES = ROOT / "scripts/examples"


@given(sets, sets, st.sampled_from([operator.or_, operator.and_, operator.xor, operator.sub]))
def test_the_algebra_is_that_of_frozensets(a, b, operation):
    b |= frozenset(sorted(a)[::2])
    found, wanted = operation(Pattern(a), Pattern(b)), operation(a, b)
    assert found.cells == frozenset(found) == wanted and bool(found) == bool(wanted)
    assert found == Pattern(wanted) and hash(found) == hash(Pattern(wanted))
    assert all((cell in found) == (cell in wanted) for cell in [*a, *b, "no", (1, 2, 3)])
    assert found.rotate(90) == operation(Pattern(a).rotate(90), Pattern(b).rotate(90))


@given(sets, coordinates, coordinates)
def test_moves(cells, dx, dy):
    pattern = Pattern(cells)
    assert pattern.shift(dx, dy).cells == {(x + dx, y + dy) for x, y in cells}
    assert pattern.rotate(90).cells == {(-y, x) for x, y in cells} == pattern.rotate(-270).cells
    assert pattern.flip("y").cells == {(x, -y) for x, y in cells}
    inside = {(x, y) for x, y in cells if 0 <= x - dx < 30 and 0 <= y - dy < 20}
    assert pattern.crop(dx, dy, 30, 20).cells == inside
    assert Pattern.load(pattern.rle) == pattern == pickle.loads(pickle.dumps(pattern))


@given(st.frozensets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=20))
def test_find(cells):
    def stands_at(x, y):
        near = {(a, b) for a, b in cells if x - 1 <= a <= x + 2 and y - 1 <= b <= y + 1}
        return near == {(x, y), (x + 1, y)}

    wanted = [(x, y) for y in range(8) for x in range(8) if stands_at(x, y)]
    assert Pattern(cells).find(Pattern([(5, 5), (6, 5)])) == wanted


@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=70)),
    st.sampled_from([2, 5, 256]),
)
def test_arrays_go_in_and_come_out(array, states):
    array, rule = (array.astype(int) % states).T, f"23/3/{states}"
    life = Life.from_array(array, rule=rule)
    assert life.cells == {(x, y) for y, x in np.argwhere(array)}
    assert np.array_equal(life.to_array(), array)
    pattern = Pattern.from_array(array, rule=rule)
    assert pattern == life.pattern
    assert Pattern.from_array(np.asarray(pattern), rule=rule) == pattern.moved_to(0, 0)


def test_a_board_steps_as_the_usual_numpy_loop():
    board = np.random.default_rng(0).random((20, 33)) < 0.4
    life = Life.from_array(board).step(10)
    for _ in range(10):
        around = sum(np.roll(board, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1))
        board = (around == 3) | board & (around == 4)
    assert np.array_equal(life.to_array(), board)


@pytest.mark.parametrize("grid", [np.zeros((5, 5)), np.eye(2, dtype=int), [[0, 1, 0], [1, 1, 1]]])
def test_a_grid_is_not_taken_for_pairs(grid):
    with pytest.raises(TypeError, match=r"Life\.from_array"):
        Life(grid)
    assert Life(np.array(sorted(GLIDER))).cells == GLIDER


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        (lambda: Life.from_array([1, 0]), "two dimensions"),
        (lambda: Life.from_array([[1, 0], [1]]), "one length"),
        (lambda: Life.from_array([[2]]), "from 0 to 1"),
        (lambda: Life.from_array([[0.5]]), "whole numbers"),
        (lambda: Life.from_array([[np.nan]]), "whole numbers"),
        (lambda: Life.from_array([["O"]]), "holds numbers"),
        (lambda: Life.from_array(np.ones((9, 9)), size=(5, 5)), "too large"),
        (lambda: Life(size=(10**6, 10**6)).to_array(), "too large for an array"),
        (lambda: Life.random(35), "from 0 to 1"),
        (lambda: Life().populations(10**12), "at most"),
        (lambda: Pattern().rotate(45), "multiple of 90"),
        (lambda: Pattern().flip("z"), "an axis"),
        (lambda: Pattern().crop(0, 0, 0, 1), "at least 1"),
        (lambda: Pattern().rewind(-1), "from 0"),
        (lambda: Pattern().find(Pattern()), "from 1"),
        (lambda: Pattern() | Pattern(rule="seeds"), "the other in B2/S"),
        (lambda: Pattern.load("acorn").rewind(), "does not repeat"),
        (lambda: Pattern().save("a.rle", frames=3), "for pictures"),
        (lambda: Pattern().animate(frames=0), "frames is from 1"),
    ],
)
def test_refusals(wrong, cause):
    with pytest.raises(LifeError, match=cause):
        wrong()


def test_life_does_as_the_commands(run):
    life = Life.random(0.2, size=(30, 20), seed=4).place("glider", 29, 3)
    commands = "size 30 20; random 0.2 --seed 4; place glider 29 3"
    assert life.rle == run(f"{commands}; save -").out
    lines = run(f"{commands}; plot 9 --csv").out.split()[1:]
    assert life.populations(9) == [int(line.split(",")[1]) for line in lines]
    for board in (life, Life(GLIDER, size=None)):
        assert Life(board.cells, size=board.grid) == board


def test_a_pattern_keeps_the_parity_that_b0_needs():
    ship = Pattern.load("b0-ship")
    assert ship.step().step() == ship.step(2) and ship.step(3).rewind(3) == ship
    assert Pattern.load(ship.step().rle) == ship.step()
    assert analyze(ship.step()).period == 4 and ship.objects() == [ship]


def test_a_pattern_is_credited_to_nobody():
    assert "Gosper" not in Pattern.load("gun").rle + Life.load("gun").place("block", 0, 0).rle
    assert Pattern.load("acorn").apgcode is None


def test_numpy_is_imported_only_for_an_array():
    program = "import sys, sparselife as s; s.Life(s.Pattern.load('glider')).step(4).pattern.rle\n"
    subprocess.run(
        [sys.executable, "-c", program + "assert 'numpy' not in sys.modules"], check=True
    )


@pytest.mark.parametrize("module", ["pattern", "life", "findings"])
def test_the_docstrings_examples(module):
    failed, tried = doctest.testmod(import_module(f"sparselife.api.{module}"))
    assert tried and not failed


def test_the_eater_example(capsys):
    runpy.run_path(str(EXAMPLES / "make-an-eater.py"))
    assert analyze(capsys.readouterr().out).objects == {"xs7_178c": 1}
    assert Image.open("eater.gif").n_frames > 40


def test_the_density_example():
    final = runpy.run_path(str(EXAMPLES / "density.py"))["final"]
    assert final[0] < 0.01 < 0.03 < final[17] < 0.06 and final[-1] == 0
    assert Image.open("density.png").format == "PNG"


def test_the_notebook_in_a_real_kernel(monkeypatch, tmp_path):
    for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    notebook = nbformat.read(EXAMPLES / "tour.ipynb", as_version=4)
    NotebookClient(notebook, timeout=None, startup_timeout=600).execute()
    picture, animation, counts, board = (c.outputs[-1].data for c in notebook.cells[1::2])
    assert "image/png" in picture and "image/png" in board
    assert "data:image/gif;base64,R0lG" in animation["text/html"]
    assert counts["text/plain"] == "(71, 28)"
