"""Ships that the tile engine lifts off the plane do exactly as if it had not."""

from helpers.boards import GLIDER, needs_fast
from hypothesis import given
from hypothesis import strategies as st

from sparselife import Pattern
from sparselife.engines.base import EngineConfig
from sparselife.engines.catalogue import DENSE, TILES
from sparselife.engines.stepper import Stepper
from sparselife.model.cells import Cells
from sparselife.model.rules import LIFE
from sparselife.model.world import PLANE

pytestmark = needs_fast

THINGS = [Pattern.load(name) for name in ("glider", "lwss", "hwss", "block", "pi-heptomino")]
places = st.integers(-70, 70)
things = st.builds(
    lambda thing, phase, turns, x, y: thing.step(phase).rotate(90 * turns).shift(x, y),
    st.sampled_from(THINGS[:1] * 3 + THINGS),
    st.integers(0, 3),
    st.integers(0, 3),
    places,
    places,
)


def assert_as_dense(pattern, generations):
    ours, theirs = (Stepper(spec).step(pattern._board, generations) for spec in (TILES, DENSE))
    assert ours.cells == theirs.cells


@given(st.lists(things, min_size=2, max_size=12), st.integers(400, 900))
def test_ships_that_cross_and_crash(parts, generations):
    assert_as_dense(Pattern(cell for part in parts for cell in part), generations)


def test_two_gliders_abreast_at_every_distance():
    glider, target = THINGS[0], THINGS[3].shift(60, 61)
    for dx in range(-12, 13):
        for dy in range(13):
            assert_as_dense(glider | glider.step(dx % 4).shift(dx, dy) | target, 350)


def test_a_ship_is_caught_by_what_grows_at_the_speed_of_light():
    ship = Pattern.load("o$bo$bo$o!", rule="seeds")
    for gap in range(30, 90, 7):
        bomb = Pattern([(gap, -gap), (gap, 1 - gap), (gap + 1, -gap)], rule="seeds")
        assert_as_dense(ship | bomb, 200)


def test_a_lone_glider_is_not_visited():
    engine = TILES.build(EngineConfig(LIFE, PLANE))
    engine.load(Cells.of(GLIDER))
    assert engine.advance(100_000) == 100_000 and engine.plane.count < 20
    assert engine.cells() == Cells.of(GLIDER).shifted(25_000, 25_000)
