"""Drives the census's kernel, and teaches it the objects that it meets."""

import ctypes
from array import array
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, compress
from threading import get_ident
from typing import NamedTuple

from sparselife import jit
from sparselife.analysis.orbit import Object
from sparselife.analysis.period import onset
from sparselife.analysis.separation import Counts, apgcodes, by_frequency
from sparselife.engines.tiles.engine import cells_on, empty_plane, place_of
from sparselife.engines.tiles.grid import RIM, SIDE
from sparselife.engines.tiles.ships import SMALL
from sparselife.errors import EngineUnavailable
from sparselife.jit import memory
from sparselife.model.cells import Cells, block
from sparselife.model.geometry import Cell, Motion
from sparselife.model.rules import Rule
from sparselife.searches.census import kernel
from sparselife.searches.census.kernel import GAVE_UP, LAP, MOST_PIECES, SLOTS, Known, Search
from sparselife.searches.census.totals import Lifespan, Totals

_CAPACITY = 1 << 13  # tiles
_LARGEST = 8  # the level of a pattern's tree


class Unusual(NamedTuple):
    """A soup that the kernel could not count, as far as it came."""

    cells: Cells
    age: int


class _Piece(NamedTuple):
    """A piece that is whole objects."""

    phases: list[list[Cell]]
    motion: Motion
    codes: list[str]

    def at(self, generation: int, x: int, y: int) -> list[Cell]:
        """Return its cells so much later, or earlier, if its corner is here now."""
        laps, phase = divmod(generation, self.motion.period)
        x, y = x + laps * self.motion.dx, y + laps * self.motion.dy
        return [(x + dx, y + dy) for dx, dy in self.phases[phase]]


class NativeCensus:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._kernel = rule, jit.compiled(kernel.__name__, rule)
        self._plane, self._known = (
            empty_plane(_CAPACITY, planes=1),
            dict[tuple[int, int], tuple[_Piece, Known]](),
        )
        search = self._search = Search(known=memory.zeroed(Known, SLOTS))
        search.live, search.area = (
            memory.zeroed(ctypes.c_uint32, block.SIDE * _CAPACITY) for _ in range(2)
        )
        search.found = memory.zeroed(ctypes.c_uint64, 3 * SIDE * SIDE * _CAPACITY)
        search.pieces, search.rest = (
            memory.zeroed(ctypes.c_int64, n * MOST_PIECES) for n in (4, 1)
        )

    def run(self, soups: list[Cells], indexes: range, totals: Totals) -> list[Lifespan | Unusual]:
        """Count the objects of the usual soups, and return for each when it settled."""
        search, unusual, count = self._search, dict[int, Unusual](), len(soups)
        self._load(soups)
        for _, known in self._known.values():
            known.count = 0
        soup = 0
        while (soup := self._kernel.run(self._plane, search, soup, count)) < count:
            if (pieces := self._pieces()) is not None:
                totals.count([code for each, *_ in pieces for code in each.codes], indexes[soup])
            else:
                self._kernel.land_ships(self._plane)
                cells = cells_on(self._plane, 1, self._kernel.list_cells)
                unusual[soup] = Unusual(cells, search.ages[2 * soup + 1])
            soup += 1
        for piece, known in self._known.values():
            if known.count:
                totals.count(piece.codes, indexes[known.first], known.count)
        ages = search.ages[: 2 * count]
        lifespans = map(Lifespan._make, zip(ages[0::2], ages[1::2], indexes, strict=True))
        return [unusual.get(soup, each) for soup, each in enumerate(lifespans)]

    def ash_of(self, cells: Cells) -> tuple[Counts, int] | None:
        """Return the objects that a small pattern ends as, and from when; None if it is unusual.

        This is the quick twin of `settling.settle` and `settling_age`.
        """
        if cells.level > _LARGEST:
            return None
        plane, search = self._plane, self._search
        self._load([cells])
        self._kernel.settle(plane, search, 0)
        if (pieces := self._pieces()) is None:
            return None
        end = search.ages[1]
        lap = self._lap
        populations = memory.words(end + lap + 1)
        if not self._kernel.record_again(plane, search, end + lap, memory.address(populations)):
            return None
        age = onset(populations, lap)
        words = memory.words(2 * max(populations[age : age + lap]))
        for time in range(age, end + 1):
            size = self._kernel.cells_after(plane, 1 if time > age else age, memory.address(words))
            ash = (each.at(time - end, x, y) for each, x, y in pieces)
            if set(zip(words[0:size:2], words[1:size:2], strict=True)) == set(chain(*ash)):
                break
        return by_frequency(Counter(code for each, *_ in pieces for code in each.codes)), time

    def _load(self, soups: list[Cells]) -> None:
        """Give the kernel some soups, each with its tree's corner at the origin."""
        search, blocks = self._search, [{(x, y): n for x, y, n in s.blocks()} for s in soups]
        places = list(dict.fromkeys(chain(*blocks)))
        rows = (each.get(at, 0).to_bytes(block.BYTES, "little") for each in blocks for at in places)
        search.soups = memory.holding(ctypes.c_uint32, b"".join(rows))
        search.places = memory.holding(
            ctypes.c_int64, array("q", [n for place in places for n in place_of(*place)]).tobytes()
        )
        search.blocks_per_soup = len(places)
        search.ages = memory.holding(ctypes.c_int64, bytes(16 * len(soups)))

    def _pieces(self) -> list[tuple[_Piece, int, int]] | None:
        """Return the last soup's pieces and their places, if it is whole objects.

        The large pieces, and those that need others as a carrier's halves do, are taken as one.
        """
        search, found = self._search, []
        if search.piece_count == GAVE_UP:
            return None
        words = search.rest[: search.rest_size]
        rest = dict(zip(zip(words[0::3], words[1::3], strict=True), words[2::3], strict=True))
        words = iter(search.pieces[: 4 * search.piece_count])
        for cells, area, x, y in zip(words, words, words, words, strict=True):
            if piece := self._small_piece(cells, area):
                found.append((piece, x, y))
            elif area:
                rest |= {(x + dx, y + dy): 0 for dx, dy in _cells_in(area)}
                rest |= {(x + dx, y + dy): 1 for dx, dy in _cells_in(cells)}
            else:
                return None
        if not rest:
            return found
        piece = _piece_of(set(compress(rest, rest.values())), set(rest), self._rule, self._lap)
        return [*found, (piece, 0, 0)] if piece else None

    def _small_piece(self, cells: int, area: int) -> _Piece | None:
        """Return a piece if it is whole objects, and teach it to the kernel."""
        if (cells, area) in self._known:
            return self._known[cells, area][0]
        piece = _piece_of(_cells_in(cells), _cells_in(area), self._rule, self._lap)
        if piece and len(self._known) < SLOTS // 2:
            known = self._search.known[self._kernel.slot_for(self._search, cells, area)]
            known.cells, known.area, self._known[cells, area] = cells, area, (piece, known)
        return piece

    @property
    def _lap(self) -> int:
        """The generations in which the last soup's ash was seen to repeat."""
        return LAP if self._plane.awake_count else RIM


def native_census(rule: Rule) -> NativeCensus | None:
    """Return this thread's kernel for a rule, which is kept for the objects that it has learnt."""
    is_served = rule.is_like_life and not rule.is_looked_up and jit.works()
    return _kept(rule, get_ident()) if is_served else None


@lru_cache(8)
def _kept(rule: Rule, thread: int) -> NativeCensus | None:
    try:
        return NativeCensus(rule)
    except EngineUnavailable:
        return None


def _piece_of(cells: set[Cell], area: set[Cell], rule: Rule, lap: int) -> _Piece | None:
    """Return a piece's objects; None if it does otherwise without its neighbours."""
    piece = _followed(cells, rule, lap) if cells else None
    if not (piece and piece.orbit) or lap % piece.motion.period or (area and piece.motion.moves):
        return None
    # No other piece touches the area. So if this one stays in it alone, it does the same here.
    phases = [list(piece.at(time)) for time in range(piece.motion.period)]
    if area and not all(map(area.issuperset, phases)):
        return None
    # Naming is slow, and is remembered by shape; so name the same one of its shapes every time.
    least = min(_from_first(turn.each(phase)) for phase in phases for turn in rule.symmetries)
    return _Piece(phases, piece.motion, apgcodes([_followed(least, rule, piece.motion.period)]))


def _followed(cells: Iterable[Cell], rule: Rule, longest: int) -> Object:
    return Object.of(Cells.compact(dict.fromkeys(cells, 1))).followed(rule, longest)


def _from_first(cells: list[Cell]) -> list[Cell]:
    left, top = min(cells)
    return sorted([(x - left, y - top) for x, y in cells])


def _cells_in(shape: int) -> set[Cell]:
    return {(bit % SMALL, bit // SMALL) for bit in range(SMALL * SMALL) if shape >> bit & 1}
