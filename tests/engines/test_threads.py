"""Large boards are shared among threads, and get the same cells. Here small ones pass for large."""

import pytest

from sparselife.engines import threads
from sparselife.engines.catalogue import DENSE, TILES
from sparselife.engines.dense import engine as dense
from sparselife.engines.stepper import Stepper
from sparselife.engines.tiles import engine as tiles
from sparselife.model import soups
from sparselife.model.board import Board
from sparselife.model.geometry import Box
from sparselife.model.rules.notations import parse
from sparselife.model.world import PLANE, Edges, World
from sparselife.searches.census import batch

pytest.importorskip("llvmlite")

WORLDS = [PLANE, World(300, 200), World(257, 131, Edges.WALLS), World(None, 150)]


@pytest.fixture
def shares(monkeypatch):
    """The number of parts in each piece of shared work."""
    seen, share = [], threads.share
    monkeypatch.setattr(threads, "share", lambda work, n: seen.append(n) or share(work, n))
    return seen


@pytest.mark.parametrize("cores", [1, 2, 5])
@pytest.mark.parametrize("rule", ["B3/S23", "345/2/4"])
@pytest.mark.parametrize("world", WORLDS, ids=str)
@pytest.mark.parametrize("engine", [DENSE, TILES], ids=lambda spec: spec.name)
def test_the_cells_are_the_same(monkeypatch, shares, engine, world, rule, cores):
    board = Board(soups.noise(Box.at(0, 0, 257, 131), 0.4, 1), world, parse(rule))
    wanted = Stepper(engine).step(board, 70).cells
    assert not shares
    monkeypatch.setattr(threads, "cores", lambda: cores)
    monkeypatch.setattr(dense, "_BAND_BYTES", 6000 * board.rule.plane_count)
    monkeypatch.setattr(tiles, "_LEAST_SHARE", 5)
    monkeypatch.setattr(tiles, "_LEAST_SHARED_WORK", 0)
    monkeypatch.setattr(tiles, "_LEAST_USE", 0)
    monkeypatch.setattr(tiles, "_VISITS_PER_SLICE", 500)
    assert Stepper(engine).step(board, 70).cells == wanted
    assert cores == 1 or 1 < max(shares) <= cores


@pytest.mark.parametrize("has_the_cores", [True, False])
def test_the_tiles_go_alone_while_other_programs_have_the_cores(monkeypatch, shares, has_the_cores):
    board, now = Board(soups.noise(Box.at(0, 0, 99, 99), 0.4, 1), PLANE), [0]

    def clock():
        now[0] += 1
        return now[0]

    monkeypatch.setattr(threads, "cores", lambda: 2)
    monkeypatch.setattr(tiles, "perf_counter", clock)
    monkeypatch.setattr(tiles, "process_time", lambda: 2 * now[0] * has_the_cores)
    for name in ("_LEAST_SHARE", "_LEAST_SHARED_WORK", "_VISITS_PER_SLICE"):
        monkeypatch.setattr(tiles, name, 4)
    Stepper(TILES).step(board, 20)
    assert len(shares) == (5 if has_the_cores else 1)


def test_tiles_that_are_too_many_for_the_cache():
    board = Board(soups.noise(Box.at(0, 0, 900, 900), 0.4, 1), PLANE)
    assert Stepper(TILES).step(board, 99).cells == Stepper(DENSE).step(board, 99).cells


def test_a_census_starts_no_threads_of_its_own(monkeypatch):
    monkeypatch.setattr(threads, "cores", lambda: 4)
    monkeypatch.setattr(batch, "_totals", lambda *_: threads.available())
    assert (list(batch.run_batch(None, range(1), 0, 0)), threads.available()) == ([1], 4)
