"""HashLife's store in native memory."""

import ctypes
from functools import partial

from sparselife import jit
from sparselife.engines.base import EngineConfig
from sparselife.engines.hashlife import kernel
from sparselife.engines.hashlife.engine import Store, StoreFull
from sparselife.errors import EngineUnavailable
from sparselife.jit import memory
from sparselife.model.cells import block
from sparselife.model.cells.tree import Node, Quad
from sparselife.model.rules.trees import Tree, TreeRule

_BYTES_PER_SQUARE = 64  # 32 of its own, and up to four table entries
_MOST_SQUARES = 1 << 29  # the table's index comes from a 30-bit tag
_FUTURES_PER_SLICE = 1 << 14
_SQUARES_PER_FUTURE = 20  # the most that working one out can add
_FIRST_SQUARES, _GROWTH = 1 << 16, 8
_MOST_READ = 1 << 18  # squares that are kept as Python's too
_SPARE = 256  # for the joins between two checks of the room


class NativeStore(Store):
    def __init__(self, config: EngineConfig) -> None:
        self._kernel = jit.compiled(kernel.__name__, config.rule)
        self._capacity = min(_MOST_SQUARES, config.memory // _BYTES_PER_SQUARE)
        self._block = ctypes.create_string_buffer(block.BYTES)
        self._read: dict[int, Quad] = {}
        self._nodes = memory.zeroed(kernel.Node, 1)
        self._table = memory.zeroed(ctypes.c_uint64, 1)
        self._squares = kernel.Squares(self._nodes, 1, self._table, 0)
        if isinstance(config.rule, TreeRule):
            self._squares.lookup = _lookup_for(config.rule.tree)

    def _make_room(self, more: int) -> None:
        """Make room for so many more squares before a call of the kernel, which never checks."""
        needed = self._squares.count + more + _SPARE
        if needed > self._capacity:
            raise StoreFull
        try:
            if needed > len(self._nodes):
                self._grow_nodes(min(self._capacity, max(_FIRST_SQUARES, _GROWTH * needed)))
            self._grow_table(needed)
        except EngineUnavailable:  # the system gives less than the cap allows
            raise StoreFull from None

    def _grow_nodes(self, count: int) -> None:
        nodes = memory.zeroed(kernel.Node, count)
        ctypes.memmove(nodes, self._nodes, self._squares.count * ctypes.sizeof(kernel.Node))
        self._nodes = self._squares.nodes = nodes
        self._words = memoryview(nodes).cast("B").cast("I")

    def _grow_table(self, needed: int) -> None:
        old = self._table
        # A slice seldom adds a tenth of what it might; only the usual load need stay low. Longer
        # searches cost less than a larger table, which the processor's caches would hold less of.
        size = max(needed + 1, 3 * self._squares.count // 2, _FIRST_SQUARES // 4)
        if size > len(old):
            self._table = memory.zeroed(ctypes.c_uint64, 1 << size.bit_length())
            self._squares.table, self._squares.table_mask = self._table, len(self._table) - 1
            self._kernel.refill(self._squares, old, len(old))

    # These recurse as methods: a closure that called itself would be a reference cycle, and keep a
    # discarded store's memory until Python's collector happened to run.

    def put(self, square: Quad, level: int) -> int:
        return self._put({0: 0}, square)

    def _put(self, known: dict[Quad, int], square: Quad) -> int:
        if square not in known:
            if isinstance(square, Node):
                known[square] = self.join(*map(partial(self._put, known), square.quarters))
            else:
                self._make_room(5)
                cells = square.to_bytes(block.BYTES, "little")
                known[square] = self._kernel.put_block(self._squares, cells)
        return known[square]

    def get(self, handle: int, level: int) -> Quad:
        # From one reading to the next, most squares are the same.
        if len(self._read) > min(_MOST_READ, self._capacity >> 5):
            self._read = {}
        return self._read.get(handle) or (handle and self._get(level, handle))

    def _get(self, level: int, handle: int) -> Quad:
        """Read a square that is neither empty nor known."""
        known = self._read
        square: Quad
        if level == block.LEVEL:
            self._kernel.get_block(self._squares, handle, self._block)
            square = int.from_bytes(self._block.raw, "little")
        else:
            quarters = []
            for each in self._words[8 * handle : 8 * handle + 4]:
                quarters.append(each and (known.get(each) or self._get(level - 1, each)))
            square = Node(tuple(quarters))
        known[handle] = square
        return square

    def join(self, nw: int, ne: int, sw: int, se: int) -> int:
        self._make_room(1)
        return int(self._kernel.join(self._squares, nw, ne, sw, se))

    def future(self, handle: int, level: int, leap: int) -> int | None:
        # Futures under way, one a level, add squares too; each must also be let finish.
        count = self._squares.count
        allowance = max(level, min(_FUTURES_PER_SLICE, self._capacity >> 7, 256 + count // 16))
        self._make_room((allowance + level) * _SQUARES_PER_FUTURE)
        self._squares.allowance = allowance
        future: int = self._kernel.future(self._squares, handle, level, leap)
        return None if future == kernel.UNFINISHED else future


def _lookup_for(tree: Tree) -> kernel.Lookup:
    states, depth, layer = tree.states, len(tree.cells), {tree.root}
    entries = memory.zeroed(ctypes.c_uint32, states * len(tree.nodes))
    for scale in [states] * (depth - 1) + [1]:  # the last level has states, and not nodes
        for node in layer:
            entries[node * states : (node + 1) * states] = [scale * n for n in tree.nodes[node]]
        layer = {entry for node in layer for entry in tree.nodes[node]}
    offsets = tuple(dx + kernel.STRIDE * dy for dx, dy in tree.cells)
    return kernel.Lookup(entries, tree.root * states, depth, offsets)
