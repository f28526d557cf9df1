"""The engine for chaos with room to spread: only the tiles that are awake."""

import ctypes
from array import array
from typing import Any

from sparselife.engines import costs
from sparselife.engines.base import Engine, Setting
from sparselife.engines.compiler.loader import compiled
from sparselife.engines.compiler.memory import zeroed
from sparselife.engines.kernels import tiles as kernel
from sparselife.engines.kernels.tiles import Plane, Tile
from sparselife.errors import OutOfRoom
from sparselife.model.cells import EMPTY, Cells, block

_LEAST_CAPACITY = 1 << 12
_VISITS_PER_SLICE = 1 << 17
_OLDEST = 1 << 31  # generations since loading; a tile notes them in 32 bits
_FAR = 1 << 61  # beyond any cell here: a wall that is not there
_ZERO = array("q", [0])


class Tiles(Engine):
    """For the plane, or a world with walls."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._kernel = compiled(kernel.__name__, setting.rule)
        self._capacity = 0
        self._tiles: Any = None
        self._table: Any = None
        self._layers: list[Any] | None = None  # for `clusters`; empty between its calls
        self._plane = Plane()

    def _load(self, cells: Cells) -> None:
        most = self.setting.memory // costs.BYTES_PER_TILE
        if cells.level > costs.MAX_TILES_LEVEL or cells.block_count > most:
            if not costs.tiles_fit(cells, self.setting.memory):
                raise OutOfRoom
            cells = cells.aligned(cells.bounds) if cells.bounds else EMPTY
        # A tile may wake eight others, and each of those make eight; that room is seldom touched.
        self._clear(max(_LEAST_CAPACITY, 1 << (96 * cells.block_count).bit_length()))
        self._corner = left, top = cells.left, cells.top
        self._limit = min(most, max(_LEAST_CAPACITY, 8 * cells.block_count))
        plane, world = self._plane, self.setting.world
        plane.left, plane.right = _walls(world.width, left)
        plane.top, plane.bottom = _walls(world.height, top)
        for column, row, bits in cells.blocks():
            self._kernel.put(plane, column, row, bits.to_bytes(block.BYTES, "little"))
        self._is_full = plane.count > 0.9 * most  # or it would be loaded again and again

    def _clear(self, capacity: int) -> None:
        if capacity == self._capacity == _LEAST_CAPACITY:  # fresh pages would cost more
            ctypes.memset(self._tiles, 0, self._plane.count * ctypes.sizeof(Tile))
            ctypes.memset(self._table, 0, ctypes.sizeof(self._table))
        else:
            self._tiles, self._table = zeroed(Tile, capacity), zeroed(ctypes.c_uint32, capacity)
            self._layers = None
            self._queues = [zeroed(ctypes.c_uint32, capacity + 1) for _ in range(3)]
        self._capacity = capacity
        plane = self._plane = Plane(self._tiles, 1, capacity - 1, self._table, capacity - 1)
        plane.awake, plane.waking, plane.changes = self._queues

    def _advance(self, limit: int) -> int:
        plane = self._plane
        if plane.awake_count == 0 and plane.generation > 1:
            plane.generation += limit % 2
            return limit
        return self._run(limit, None)

    def record(self, generations: int) -> "array[int]":
        """Advance, and give the population after each generation. Not to mix with `advance`."""
        populations, made = _words(generations), 0
        while made < generations:
            made += self._run(generations - made, _address(populations) + 8 * made)
        return populations

    def record_until_calm(self, most: int) -> "array[int]":
        """As `record`, but ending where the population starts to repeat, or the tiles run out."""
        populations = _words(most + 1)
        made = self._kernel.until_calm(self._plane, most, _address(populations))
        self._cells = None
        return populations[1 : made + 1]

    def clusters(self, span: int) -> "tuple[array[int], list[tuple[int, int, bytes]] | None]":
        """Record `span` generations, and sort the cells from before them into groups that never
        came within two cells of each other: each a position, and its cells from there.

        It stops early, with no groups, if the tiles run out.
        """
        plane, kernel, populations = self._plane, self._kernel, _words(span + 1)
        if self._layers is None:
            self._layers = [zeroed(ctypes.c_uint32, block.SIDE * self._capacity) for _ in range(2)]
        made = kernel.trace(plane, span, _address(populations), *self._layers)
        self._cells = None
        if made < span:
            self._layers = None
            return populations[1 : made + 1], None
        size = kernel.overlay(plane, self._layers[1])
        stack, out = _words(3 * size + 3), _words(5 * size)
        end = kernel.list_clusters(plane, *self._layers, _address(stack), _address(out))
        found, start, (left, top) = [], 0, self._corner
        while start < end:
            x, y, count = out[start : start + 3]
            start += 3 + 2 * count
            found.append((left + x, top + y, out[start - 2 * count : start].tobytes()))
        return populations[1:], found

    def _run(self, limit: int, record: int | None) -> int:
        if self._is_full:
            raise OutOfRoom
        generations = min(limit, _VISITS_PER_SLICE)
        count, age = self._plane.count, self._plane.generation
        if age == 0 or (count <= self._limit and age < _OLDEST):
            visits = _VISITS_PER_SLICE
            if made := self._kernel.advance(self._plane, generations, visits, record, bool(record)):
                self._cells = None
                return int(made)
        self.load(self.cells())  # drops the empty tiles that ships leave behind, and makes room
        return 0

    def _read(self) -> Cells:
        positions, rows = _words(2 * self._plane.count), _words(16 * self._plane.count)
        count = self._kernel.list_live(self._plane, _address(positions), _address(rows))
        data, size = rows.tobytes(), block.BYTES
        blocks = {
            (positions[2 * i], positions[2 * i + 1]): int.from_bytes(
                data[i * size : (i + 1) * size], "little"
            )
            for i in range(count)
        }
        return Cells.from_blocks(blocks, *self._corner)


def _words(count: int) -> "array[int]":
    return _ZERO * count


def _address(words: "array[int]") -> int:
    return words.buffer_info()[0]


def _walls(side: int | None, corner: int) -> tuple[int, int]:
    return (-corner, side - corner) if side else (-_FAR, _FAR)
