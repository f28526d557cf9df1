"""Quadtrees of blocks.

A quad of level k is a square of 2^k cells a side. It is a block at the lowest level, a `Node` of
four smaller quads above that, and 0 at any level if it is empty. Equal parts are shared, so a tree
may stand for far more cells than memory could list; the functions here visit each part once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import chain

from sparselife.model.cells import block
from sparselife.model.geometry import Box, Cell


class Node:
    """Four quads that make one of the next level. It is immutable, and compared by identity."""

    __slots__ = ("block_count", "known_bounds", "population", "quarters")

    def __init__(self, quarters: Quarters) -> None:
        population = block_count = 0
        for quarter in quarters:
            if not quarter:
                continue
            if isinstance(quarter, Node):
                population += quarter.population
                block_count += quarter.block_count
            else:
                population += quarter.bit_count()
                block_count += 1
        self.quarters = quarters
        self.population: int = population
        self.block_count: int = block_count
        self.known_bounds: Box | None = None  # so that a tree which is moved is not searched again


Quad = Node | int
Quarters = tuple[Quad, ...]  # north-west, north-east, south-west, south-east

NOTHING: Quarters = (0, 0, 0, 0)
CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))


class Nodes(dict[Quarters, Quad]):
    """A table of nodes by their quarters, which makes each node once, when it is asked for."""

    def __missing__(self, quarters: Quarters) -> Quad:
        quad = self[quarters] = Node(quarters) if quarters != NOTHING else 0
        return quad


def split(quad: Quad) -> Quarters:
    return quad.quarters if isinstance(quad, Node) else NOTHING


def bits(quad: Quad) -> int:
    """Return a quad of the lowest level as the block that it is."""
    assert isinstance(quad, int)
    return quad


def build(quads: Mapping[Cell, Quad], level: int) -> tuple[Quad, int, Cell]:
    """Join quads, given by column and row, into a tree; return its root, level and corner."""
    layer, nodes = quads, Nodes()
    left, top, right, bottom = Box.around(layer) if layer else (0, 0, 0, 0)
    while right - left > 1 or bottom - top > 1:
        groups: defaultdict[Cell, list[Quad]] = defaultdict([*NOTHING].copy)
        for (x, y), quad in layer.items():
            groups[x >> 1, y >> 1][(y & 1) * 2 + (x & 1)] = quad
        layer = dict(zip(groups, map(nodes.__getitem__, map(tuple, groups.values())), strict=True))
        level, left, top, right, bottom = level + 1, left >> 1, top >> 1, right >> 1, bottom >> 1
    root = nodes[tuple(layer.get((left + dx, top + dy), 0) for dx, dy in CORNERS)]
    return root, level + 1, (left << level, top << level)


def parts(
    root: Quad, root_level: int, level: int, within: Box | None = None
) -> Iterator[tuple[int, int, Quad]]:
    """Yield the column, the row and the quad of each occupied square of one level."""
    stack = [(0, 0, root_level - level, root)]
    while stack:
        x, y, height, quad = stack.pop()
        if not quad:
            continue
        if within and not (
            within.left >> level + height <= x <= within.right >> level + height
            and within.top >> level + height <= y <= within.bottom >> level + height
        ):
            continue
        if height == 0:
            yield x, y, quad
            continue
        (nw, ne, sw, se), x, y, height = split(quad), 2 * x, 2 * y, height - 1
        stack += (x, y, height, nw), (x + 1, y, height, ne)
        stack += (x, y + 1, height, sw), (x + 1, y + 1, height, se)


def distinct_nodes(root: Quad) -> int:
    count, layer = 0, {root}
    while nodes := [quad for quad in layer if isinstance(quad, Node)]:
        count += len(nodes)
        layer = {quarter for node in nodes for quarter in node.quarters}
    return count


def flattened(root: Quad) -> list[int | tuple[int, ...]]:
    """List each distinct quad, root last: a block as itself, a node as its quarters' indexes."""
    layers = [[root]]
    while nodes := [quad for quad in layers[-1] if isinstance(quad, Node)]:
        layers.append(list({quarter for node in nodes for quarter in node.quarters}))
    indexes = {quad: i for i, quad in enumerate(dict.fromkeys(chain(*reversed(layers))))}
    return [
        tuple(map(indexes.__getitem__, s.quarters)) if isinstance(s, Node) else s for s in indexes
    ]


def bounds(root: Quad, root_level: int) -> Box:
    """Return the bounding box of a tree that is not empty."""
    if not isinstance(root, Node):
        return Box(*block.bounds(root))
    root.known_bounds = root.known_bounds or _find_bounds(root, root_level)
    return root.known_bounds


def _find_bounds(root: Node, root_level: int) -> Box:
    """Find the bounding box by following only the outermost quads."""
    block_bounds = cache(block.bounds)

    def edge(side: int, outer: tuple[int, int], inner: tuple[int, int]) -> int:
        is_far_side = side >= 2
        position, quads = 0, set[Quad]([root])
        for level in range(root_level - 1, block.LEVEL - 1, -1):
            outermost = {split(quad)[i] for quad in quads for i in outer} - {0}
            quads = outermost or {split(quad)[i] for quad in quads for i in inner} - {0}
            if bool(outermost) == is_far_side:
                position += 1 << level
        edges = [block_bounds(bits(quad))[side] for quad in quads]
        return position + (max(edges) if is_far_side else min(edges))

    west, north, east, south = (0, 2), (0, 1), (1, 3), (2, 3)
    return Box(
        edge(0, west, east), edge(1, north, south), edge(2, east, west), edge(3, south, north)
    )


def window(four: Quarters, level: int, x: int, y: int) -> Quad:
    """Return the quad of this level whose corner is at (x, y) in a square of four such."""
    nodes = Nodes()

    @cache
    def cut(nw: Quad, ne: Quad, sw: Quad, se: Quad, level: int) -> Quad:
        last = (1 << level) - 1
        if not (x | y) & last or not (nw or ne or sw or se):
            return nw
        if level == block.LEVEL:
            return block.window(bits(nw), bits(ne), bits(sw), bits(se), x & last, y & last)
        level -= 1
        grid = _sixteenths(nw, ne, sw, se)
        first = 4 * (y >> level & 1) + (x >> level & 1)
        quarters = []
        for i in (first, first + 1, first + 4, first + 5):
            quarters.append(cut(grid[i], grid[i + 1], grid[i + 4], grid[i + 5], level))
        return nodes[tuple(quarters)]

    return cut(*four, level)


def _sixteenths(*four: Quad) -> Quarters:
    """Return the quarters of four quads, as four rows of four."""
    nw, ne, sw, se = map(split, four)
    return nw[:2] + ne[:2] + nw[2:] + ne[2:] + sw[:2] + se[:2] + sw[2:] + se[2:]


def combine(operation: Callable[[int, int], int], first: Quad, second: Quad) -> Quad:
    """Apply a bitwise operation, cell by cell, to two quads of one level."""
    nodes = Nodes()

    @cache
    def merge(a: Quad, b: Quad) -> Quad:
        if isinstance(a, int) and isinstance(b, int):
            return operation(a, b)
        if not a or not b or a is b:
            return (a or b) if operation(bool(a), bool(b)) else 0
        return nodes[tuple(map(merge, split(a), split(b)))]

    return merge(first, second)


def crop(root: Quad, root_level: int, box: Box) -> Quad:
    nodes = Nodes()

    @cache
    def keep(quad: Quad, level: int, part: Box) -> Quad:
        if part.area == 1 << 2 * level:
            return quad
        if isinstance(quad, int):
            return quad & block.mask(part)
        half = 1 << level - 1
        quarters = []
        for (dx, dy), quarter in zip(CORNERS, quad.quarters, strict=True):
            inside = quarter and _overlap(part.shifted(-dx * half, -dy * half), half)
            quarters.append(keep(quarter, level - 1, inside) if isinstance(inside, Box) else 0)
        return nodes[tuple(quarters)]

    part = _overlap(box, 1 << root_level)
    return keep(root, root_level, part) if root and part else 0


def _overlap(box: Box, side: int) -> Box | None:
    return box.overlap(Box(0, 0, side - 1, side - 1))


def rearrange(root: Quad, order: tuple[int, ...], on_block: Callable[[int], int]) -> Quad:
    """Reflect a tree: put each node's quarters in this order, and redraw each block."""

    @cache
    def reflect(quad: Quad) -> Quad:
        if isinstance(quad, int):
            return quad and on_block(quad)
        return Node(tuple(map(reflect, (quad.quarters[i] for i in order))))

    return reflect(root)
