"""What people call objects."""

from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple, TypeVar

from sparselife.analysis.orbit import Object
from sparselife.analysis.separation import corner_of
from sparselife.engines.tallies import next_states
from sparselife.errors import LifeError
from sparselife.formats.apgcode import CODE, read
from sparselife.model.board import Board
from sparselife.model.rules import LIFE, Rule
from sparselife.model.world import PLANE
from sparselife.storage import library

T = TypeVar("T")

# What soups often leave, beyond the library's patterns. The names are the Life Lexicon's.
_COMMON = {
    "xs14_69bqic": "paperclip",
    "xs8_3pm": "shillelagh",
    "xs14_g88b96z123": "big-s",
    "xs8_35ac": "long-ship",
    "xs10_g8o652z01": "boat-tie",
    "xs16_g88m996z1221": "bi-pond",
    "xs9_178ko": "trans-boat-with-tail",
    "xs10_35ako": "long-long-ship",
    "xs11_g8o652z11": "ship-tie-boat",
    "xs9_25ako": "long-long-boat",
    "xs8_312ko": "canoe",
    "xs12_raar": "table-on-table",
    "xs16_j1u0696z11": "beehive-and-dock",
    "xs18_rhe0ehr": "dead-spark-coil",
    "xs8_178k8": "tub-with-tail",
    "xs10_178kk8": "beehive-with-tail",
    "xs10_32qr": "block-on-table",
    "xs15_354cgc453": "moose-antlers",
    "xs8_31248c": "long-long-snake",
    "xp2_0g0k053z32": "quadpole",
    "xp2_rhewehr": "spark-coil",
    "xs11_g0s453z11": "elevener",
    "xs14_39e0e93": "bookends",
    "xs14_69bo8a6": "fourteener",
    "xs14_j1u066z11": "block-and-dock",
    "xs17_2ege1ege2": "twinhat",
    "xs7_3lo": "long-snake",
    "yl144_1_16_afb5f3db909e60548f086e22ee3353ac": "block-laying-switch-engine",
    "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326": "glider-producing-switch-engine",
}
# Several objects each. These names can be asked for, and are never given.
_CONSTELLATIONS = {
    "xs8_rr": "bi-block",
    "xp2_s01110szw222": "traffic-light",
    "xs24_y1696z2552wgw2552zy1343": "honey-farm",
}

_MOST_CELLS, _LONGEST_PERIOD = 400, 140  # of anything that has a name


class ObjectInfo(NamedTuple):
    """The keys of `objects --json`."""

    name: str | None
    apgcode: str | None
    x: int
    y: int
    width: int
    height: int
    population: int
    period: int | None
    dx: int | None
    dy: int | None


@lru_cache(1 << 12)
def name_of(apgcode: str, rule: Rule) -> str | None:
    """Return an object's name. Life's hold in any rule that gives it the same phases."""
    if name := _names(rule.name).get(apgcode):
        return name
    code = None if rule == LIFE else _apgcode_in_life(apgcode, rule)
    return _names(LIFE.name).get(code) if code else None


def speed_of(apgcode: str, rule: Rule) -> str | None:
    """Return the speed of the ship that an apgcode spells; None if it is no ship's."""
    code = CODE.fullmatch(apgcode)
    if not code or code[1] != "q":
        return None
    board = Board(read(code, rule), PLANE, rule).with_b0_parity()
    orbit = Object.of(board.cells).followed(board.rule, int(code[2])).orbit
    return orbit.motion.speed if orbit else None


def or_by_name(source: str, find: Callable[[str], T]) -> T:
    """Return what `find` makes of a source; or else of the apgcode of Life's that has that name."""
    named = (_COMMON | _CONSTELLATIONS).items()
    try:
        return find(source)
    except LifeError:
        code = next((code for code, name in named if library.key(name) == library.key(source)), "")
        if not CODE.fullmatch(code):
            raise
    return find(code)


@cache
def _names(rule: str) -> dict[str, str]:
    entries = ((name, library.facts_of(name)) for name in library.names())
    named = {f["apgcode"]: name for name, f in entries if "apgcode" in f and f["rule"] == rule}
    return _COMMON | named if rule == LIFE.name else named


def _apgcode_in_life(apgcode: str, rule: Rule) -> str | None:
    code = CODE.fullmatch(apgcode)
    if not code or "_" in code[3] or len(apgcode) > _MOST_CELLS:
        return None
    period = 1 if code[1] == "s" else min(int(code[2]), _LONGEST_PERIOD)
    orbit = Object.of(read(code, LIFE)).followed(LIFE, period, _MOST_CELLS).orbit
    if orbit is None:
        return None
    steps = pairwise(orbit.at(time).states() for time in range(orbit.motion.period + 1))
    return orbit.apgcode if all(next_states(a, rule, PLANE) == b for a, b in steps) else None


def object_info(found: Object, board: Board) -> ObjectInfo:
    box, orbit = found.shape.box, found.orbit
    where = *corner_of(found, board), box.width, box.height, found.shape.population
    if orbit is None:
        return ObjectInfo(None, None, *where, None, None, None)
    return ObjectInfo(name_of(orbit.apgcode, orbit.rule), orbit.apgcode, *where, *orbit.motion)
