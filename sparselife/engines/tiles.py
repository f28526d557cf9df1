"""The engine for chaos with room to spread: only the tiles that are awake."""

import ctypes
from collections.abc import Sequence
from typing import Any

from sparselife.engines import costs
from sparselife.engines.base import Engine, Setting
from sparselife.engines.circuits.planes import cells_of, stacked_blocks
from sparselife.engines.compiler import loader, memory
from sparselife.engines.kernels import tiles as kernel
from sparselife.engines.kernels.tiles import Plane, Tile
from sparselife.errors import OutOfRoom
from sparselife.model.cells import EMPTY, Cells, block

_LEAST_CAPACITY = 1 << 12
_ROOM_PER_BLOCK = 96  # it may wake eight tiles, and each of those make eight; seldom touched
_VISITS_PER_SLICE = 1 << 17
_OLDEST = 1 << 31  # generations since loading; a tile notes them in 32 bits
_FAR = 1 << 61  # beyond any cell here: a wall that is not there
_RECORDED_PER_SLICE = 1 << 12  # generations


class Tiles(Engine):
    """For the plane, or a world with walls."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._kernel = loader.compiled(kernel.__name__, setting.rule)
        self._capacity, self._planes = 0, setting.rule.plane_count
        self._tiles: Any = None
        self._table: Any = None
        self.plane = Plane()

    def _load(self, cells: Cells) -> None:
        most = costs.most_tiles(self.setting)
        if cells.level > costs.MAX_TILES_LEVEL or cells.block_count > most:
            if not costs.tiles_fit(cells, self.setting):
                raise OutOfRoom
            cells = cells.aligned(cells.bounds) if cells.bounds else EMPTY
        self._clear(max(_LEAST_CAPACITY, 1 << (_ROOM_PER_BLOCK * cells.block_count).bit_length()))
        self.corner = left, top = cells.left, cells.top
        self._limit = min(most, max(_LEAST_CAPACITY, 8 * cells.block_count))
        plane, world = self.plane, self.setting.world
        plane.left, plane.right = _walls(world.width, left)
        plane.top, plane.bottom = _walls(world.height, top)
        size = block.BYTES * self._planes
        for column, row, bits in stacked_blocks(cells) if cells.planes else cells.blocks():
            self._kernel.put(plane, column, row, bits.to_bytes(size, "little"))
        self._is_full = plane.count > 0.9 * most  # or it would be loaded again and again

    def _clear(self, capacity: int) -> None:
        if capacity == self._capacity == _LEAST_CAPACITY:  # fresh pages would cost more
            for start in range(0, len(self._tiles), capacity):
                ctypes.memset(
                    ctypes.byref(self._tiles[start]), 0, self.plane.count * ctypes.sizeof(Tile)
                )
            ctypes.memset(self._table, 0, ctypes.sizeof(self._table))
        else:
            self._tiles, self._table = (
                memory.zeroed(Tile, capacity * self._planes),
                memory.zeroed(ctypes.c_uint32, capacity),
            )
            self._queues = [memory.zeroed(ctypes.c_uint32, capacity + 1) for _ in range(3)]
        self._capacity = capacity
        plane = self.plane = Plane(self._tiles, 1, capacity - 1, self._table, capacity - 1)
        plane.awake, plane.waking, plane.changes = self._queues

    def _advance(self, limit: int) -> int:
        plane = self.plane
        if plane.awake_count == 0 and plane.generation > 1:
            plane.generation += limit % 2
            return limit
        return self._run(limit, None)

    def record(self, limit: int) -> Sequence[int]:
        populations = memory.words(min(limit, _RECORDED_PER_SLICE))
        return populations[: self._run(len(populations), memory.address(populations))]

    def was_advanced(self) -> None:
        """By another kernel, which has called this one's `advance` on `plane`."""
        self._cells = None

    def _run(self, limit: int, record: int | None) -> int:
        if self._is_full:
            raise OutOfRoom
        generations = min(limit, _VISITS_PER_SLICE)
        count, age = self.plane.count, self.plane.generation
        if age == 0 or (count <= self._limit and age < _OLDEST):
            visits = _VISITS_PER_SLICE
            if made := self._kernel.advance(self.plane, generations, visits, record, bool(record)):
                self._cells = None
                return int(made)
        self.load(self.cells())  # drops the empty tiles that ships leave behind, and makes room
        return 0

    def _read(self) -> Cells:
        count, size = self.plane.count, block.BYTES
        positions, rows = memory.words(2 * count), memory.words(size // 8 * self._planes * count)
        count = self._kernel.list_live(self.plane, memory.address(positions), memory.address(rows))
        data, places = (
            rows.tobytes(),
            list(zip(positions[: 2 * count : 2], positions[1::2], strict=False)),
        )

        def plane_from(start: int) -> Cells:
            starts = range(start, len(data), size * self._planes)
            blocks = (int.from_bytes(data[i : i + size], "little") for i in starts)
            return Cells.from_blocks(dict(zip(places, blocks, strict=False)), *self.corner)

        return cells_of([plane_from(size * plane) for plane in range(self._planes)])


def _walls(side: int | None, corner: int) -> tuple[int, int]:
    return (-corner, side - corner) if side else (-_FAR, _FAR)
