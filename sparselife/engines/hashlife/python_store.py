"""HashLife's store in plain Python. Its squares are those of `Cells`, so reading them is free."""

from collections import defaultdict
from functools import partial

from sparselife.engines.base import EngineConfig
from sparselife.engines.hashlife.engine import Store, StoreFull
from sparselife.engines.hashlife.leaves import HALF, generations_of_four, middle_block
from sparselife.model.cells import block, tree
from sparselife.model.cells.tree import Node, Nodes, Quad, Quarters

_BYTES_PER_NODE = 450  # with its share of blocks, futures and dictionary slots
_FUTURES_PER_SLICE = 300


class _SliceOver(Exception):
    pass


class PythonStore(Store):
    def __init__(self, config: EngineConfig) -> None:
        self._rule = config.rule
        self._capacity = config.memory // _BYTES_PER_NODE
        self._nodes = Nodes()
        self._futures: defaultdict[int, dict[Quad, Quad]] = defaultdict(dict)  # by leap

    def put(self, square: Quad, level: int) -> Quad:
        return self._put({}, square)

    def _put(self, known: dict[Quad, Quad], square: Quad) -> Quad:
        if isinstance(square, int):
            return square
        if square not in known:
            self._check_room()
            known[square] = self._nodes[tuple(map(partial(self._put, known), square.quarters))]
        return known[square]

    def get(self, handle: Quad, level: int) -> Quad:
        return handle

    def join(self, nw: Quad, ne: Quad, sw: Quad, se: Quad) -> Quad:
        return self._nodes[nw, ne, sw, se]

    def future(self, handle: Quad, level: int, leap: int) -> Quad | None:
        self._check_room()
        self._allowance = _FUTURES_PER_SLICE
        try:
            return self._future(handle, level, leap)
        except _SliceOver:
            return None

    def _check_room(self) -> None:
        if len(self._nodes) > self._capacity:
            raise StoreFull

    def _future(self, square: Quad, level: int, leap: int) -> Quad:
        if not isinstance(square, Node):
            return 0
        known = self._futures[leap]
        future = known.get(square)
        if future is not None:
            return future
        if self._allowance <= 0:
            raise _SliceOver

        if level == block.LEVEL + 1:
            *_, last = generations_of_four(self._rule, square.quarters, 1 << leap)
            future = middle_block(last)
        else:
            # Nine overlapping squares give a 3×3 grid of centres, and four squares of those give
            # the answer. In the longest leap, each of the two stages takes half of the time.
            is_longest = leap == level - 2
            level, leap = level - 1, leap - is_longest
            grid = []
            for part in self._ninths(square):
                grid.append(self._future(part, level, leap) if is_longest else self._centre(part))
            quarters = []
            for i in (0, 1, 3, 4):
                part = self._nodes[grid[i], grid[i + 1], grid[i + 3], grid[i + 4]]
                quarters.append(self._future(part, level, leap))
            future = self._nodes[tuple(quarters)]
        known[square] = future
        self._allowance -= 1
        return future

    def _ninths(self, node: Node) -> Quarters:
        nw, ne, sw, se = node.quarters
        a, b, c, d = map(tree.split, node.quarters)
        nodes = self._nodes
        north, south = nodes[a[1], b[0], a[3], b[2]], nodes[c[1], d[0], c[3], d[2]]
        west, east = nodes[a[2], a[3], c[0], c[1]], nodes[b[2], b[3], d[0], d[1]]
        return nw, north, ne, west, nodes[a[3], b[2], c[1], d[0]], east, sw, south, se

    def _centre(self, square: Quad) -> Quad:
        nw, ne, sw, se = quarters = tree.split(square)
        if any(isinstance(quarter, Node) for quarter in quarters):
            split = tree.split
            return self._nodes[split(nw)[3], split(ne)[2], split(sw)[1], split(se)[0]]
        return block.window(tree.bits(nw), tree.bits(ne), tree.bits(sw), tree.bits(se), HALF, HALF)
