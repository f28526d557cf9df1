"""Drives the census's kernel, and teaches it the objects that it meets."""

import ctypes
from typing import NamedTuple

from sparselife import jit
from sparselife.analysis.orbit import Object
from sparselife.analysis.separation import apgcodes
from sparselife.engines.tiles.engine import cells_on, empty_plane
from sparselife.engines.tiles.grid import RIM, SIDE
from sparselife.engines.tiles.ships import SMALL
from sparselife.jit import memory
from sparselife.model.cells import Cells, block, tree
from sparselife.model.geometry import Cell
from sparselife.model.rules import Rule
from sparselife.searches.census import kernel
from sparselife.searches.census.kernel import GAVE_UP, MOST_PIECES, SLOTS, Known, Search
from sparselife.searches.census.totals import Totals

_CAPACITY = 1 << 13  # tiles


class Unusual(NamedTuple):
    """A soup that the kernel could not count, as far as it came."""

    cells: Cells
    age: int


class NativeCensus:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._kernel = rule, jit.compiled(kernel.__name__, rule)
        self._plane, self._codes = empty_plane(_CAPACITY, planes=1), dict[int, list[str]]()
        search = self._search = Search(known=memory.zeroed(Known, SLOTS))
        search.live, search.area = (
            memory.zeroed(ctypes.c_uint32, block.SIDE * _CAPACITY) for _ in range(2)
        )
        search.found = memory.zeroed(ctypes.c_uint64, 3 * SIDE * SIDE * _CAPACITY)
        search.pieces = memory.zeroed(ctypes.c_uint64, 2 * MOST_PIECES)

    def run(self, soups: list[Cells], indexes: range, totals: Totals) -> list[int | Unusual]:
        """Count the objects of the usual soups. Return for each an age by which it had settled."""
        search, unusual, count = self._search, dict[int, Unusual](), len(soups)
        rows = list(map(_blocks_of, soups))
        search.blocks_per_soup = max(map(len, rows)) // block.BYTES
        data = b"".join(each.ljust(block.BYTES * search.blocks_per_soup, b"\0") for each in rows)
        search.soups = words = memory.zeroed(ctypes.c_uint32, len(data) // 4)
        search.ages = memory.zeroed(ctypes.c_uint64, count)
        ctypes.memmove(words, data, len(data))
        for slot in self._codes:
            search.known[slot].count = 0

        soup = 0
        while (soup := self._kernel.run(self._plane, search, soup, count)) < count:
            if (codes := self._learn()) is not None:
                totals.count(codes, indexes[soup])
            else:
                self._kernel.land_ships(self._plane)
                cells = cells_on(self._plane, 1, self._kernel.list_cells)
                unusual[soup] = Unusual(cells, search.ages[soup])
            soup += 1
        for slot, codes in self._codes.items():
            if (known := search.known[slot]).count:
                totals.count(codes, indexes[known.first], known.count)
        return [unusual.get(soup, age) for soup, age in enumerate(search.ages[:count])]

    def _learn(self) -> list[str] | None:
        """Return the apgcodes of the last soup, if each of its pieces is whole objects."""
        search, found = self._search, list[str]()
        if search.piece_count == GAVE_UP:
            return None
        words = search.pieces[: 2 * search.piece_count]
        for cells, area in zip(words[0::2], words[1::2], strict=True):
            slot = self._kernel.slot_for(search, cells, area)
            codes = self._codes.get(slot) or _apgcodes(
                _cells_in(cells), _cells_in(area), self._rule
            )
            if not codes:
                return None
            if len(self._codes) < SLOTS // 2:
                self._codes[slot], known = codes, search.known[slot]
                known.cells, known.area = cells, area
            found += codes
        return found


def _blocks_of(soup: Cells) -> bytes:
    """Return a soup, which is no higher than a block, as blocks side by side."""
    if isinstance(soup.root, int):
        return soup.root.to_bytes(block.BYTES, "little")
    starts = range(soup.box.left, soup.box.right + 1, block.SIDE)
    squares = [soup.square(left, soup.box.top, block.LEVEL) for left in starts]
    return b"".join([tree.bits(each).to_bytes(block.BYTES, "little") for each in squares])


def _apgcodes(cells: set[Cell], area: set[Cell], rule: Rule) -> list[str]:
    """Return a piece's apgcodes; none, if it does otherwise without its neighbours."""
    piece = Object.of(Cells.compact(dict.fromkeys(cells, 1))).followed(rule, RIM) if cells else None
    if not (piece and piece.orbit):
        return []
    # No other piece touches the area. So if this one stays in it alone, it does the same here.
    phases = (piece.at(time) for time in range(piece.motion.period + 1))
    return apgcodes([piece]) if not area or all(map(area.issuperset, phases)) else []


def _cells_in(shape: int) -> set[Cell]:
    return {(bit % SMALL, bit // SMALL) for bit in range(SMALL * SMALL) if shape >> bit & 1}
