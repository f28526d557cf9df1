"""Quadtrees of blocks.

A square of level k is 2^k cells a side. It is a block at the lowest level, a `Node` of four
smaller squares above that, and 0 at any level if it is empty. Equal parts are shared, so a tree
may stand for far more cells than memory could list; the functions here visit each part once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import chain

from sparselife.model.cells import block
from sparselife.model.geometry import Box, Cell


class Node:
    """Immutable, and compared by identity."""

    __slots__ = ("block_count", "known_bounds", "population", "quarters")

    def __init__(self, quarters: Quarters) -> None:
        population = block_count = 0
        for quarter in quarters:
            if isinstance(quarter, Node):
                population += quarter.population
                block_count += quarter.block_count
            elif quarter:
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
    """Gives the node that has these quarters: the same one every time."""

    def __missing__(self, quarters: Quarters) -> Quad:
        square = self[quarters] = Node(quarters) if quarters != NOTHING else 0
        return square


def split(square: Quad) -> Quarters:
    return square.quarters if isinstance(square, Node) else NOTHING


def bits(square: Quad) -> int:
    """A square of the lowest level, as the block that it is."""
    assert isinstance(square, int)
    return square


def build(squares: Mapping[Cell, Quad], level: int) -> tuple[Quad, int, Cell]:
    """One tree from squares by their column and row: its root, level, and corner in cells."""
    layer, nodes = squares, Nodes()
    left, top, right, bottom = Box.around(layer) if layer else (0, 0, 0, 0)
    while right - left > 1 or bottom - top > 1:
        get = layer.get
        layer = {
            (x >> 1, y >> 1): nodes[
                get((x, y), 0), get((x + 1, y), 0), get((x, y + 1), 0), get((x + 1, y + 1), 0)
            ]
            for x, y in {(x & -2, y & -2) for x, y in layer}
        }
        level, left, top, right, bottom = level + 1, left >> 1, top >> 1, right >> 1, bottom >> 1
    root = nodes[tuple(layer.get((left + dx, top + dy), 0) for dx, dy in CORNERS)]
    return root, level + 1, (left << level, top << level)


def parts(
    root: Quad, root_level: int, level: int, within: Box | None = None
) -> Iterator[tuple[int, int, Quad]]:
    """The squares of one level that are not empty, each after its column and row."""
    stack = [(0, 0, root_level - level, root)]
    while stack:
        x, y, height, square = stack.pop()
        if not square:
            continue
        if within and not (
            within.left >> level + height <= x <= within.right >> level + height
            and within.top >> level + height <= y <= within.bottom >> level + height
        ):
            continue
        if height == 0:
            yield x, y, square
            continue
        (nw, ne, sw, se), x, y, height = split(square), 2 * x, 2 * y, height - 1
        stack += (x, y, height, nw), (x + 1, y, height, ne)
        stack += (x, y + 1, height, sw), (x + 1, y + 1, height, se)


def distinct_nodes(root: Quad) -> int:
    count, layer = 0, {root}
    while nodes := [square for square in layer if isinstance(square, Node)]:
        count += len(nodes)
        layer = {quarter for node in nodes for quarter in node.quarters}
    return count


def flattened(root: Quad) -> list[int | tuple[int, ...]]:
    """Each distinct square, the root last: a block as itself, a node as its quarters' indexes."""
    layers = [[root]]
    while nodes := [square for square in layers[-1] if isinstance(square, Node)]:
        layers.append(list({quarter for node in nodes for quarter in node.quarters}))
    indexes = {square: i for i, square in enumerate(dict.fromkeys(chain(*reversed(layers))))}
    return [
        tuple(map(indexes.__getitem__, s.quarters)) if isinstance(s, Node) else s for s in indexes
    ]


def bounds(root: Quad, root_level: int) -> Box:
    """The box of a tree that is not empty."""
    if not isinstance(root, Node):
        return Box(*block.bounds(root))
    root.known_bounds = root.known_bounds or _find_bounds(root, root_level)
    return root.known_bounds


def _find_bounds(root: Node, root_level: int) -> Box:
    """By following only the outermost squares."""
    block_bounds = cache(block.bounds)

    def edge(side: int, outer: tuple[int, int], inner: tuple[int, int]) -> int:
        is_far_side = side >= 2
        position, squares = 0, set[Quad]([root])
        for level in range(root_level - 1, block.LEVEL - 1, -1):
            outermost = {split(square)[i] for square in squares for i in outer} - {0}
            squares = outermost or {split(square)[i] for square in squares for i in inner} - {0}
            if bool(outermost) == is_far_side:
                position += 1 << level
        edges = [block_bounds(bits(square))[side] for square in squares]
        return position + (max(edges) if is_far_side else min(edges))

    west, north, east, south = (0, 2), (0, 1), (1, 3), (2, 3)
    return Box(
        edge(0, west, east), edge(1, north, south), edge(2, east, west), edge(3, south, north)
    )


def window(four: Quarters, level: int, x: int, y: int) -> Quad:
    """The square of this level whose corner is at (x, y) in a square of four such."""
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
    """The quarters of four squares, as four rows of four."""
    nw, ne, sw, se = map(split, four)
    return nw[:2] + ne[:2] + nw[2:] + ne[2:] + sw[:2] + se[:2] + sw[2:] + se[2:]


def combine(operation: Callable[[int, int], int], first: Quad, second: Quad) -> Quad:
    """A bitwise operation, cell by cell, on two squares of one level."""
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
    def keep(square: Quad, level: int, part: Box) -> Quad:
        if part.area == 1 << 2 * level:
            return square
        if isinstance(square, int):
            return square & block.mask(part)
        half = 1 << level - 1
        quarters = []
        for (dx, dy), quarter in zip(CORNERS, square.quarters, strict=True):
            inside = quarter and _overlap(part.shifted(-dx * half, -dy * half), half)
            quarters.append(keep(quarter, level - 1, inside) if isinstance(inside, Box) else 0)
        return nodes[tuple(quarters)]

    part = _overlap(box, 1 << root_level)
    return keep(root, root_level, part) if root and part else 0


def _overlap(box: Box, side: int) -> Box | None:
    return box.overlap(Box(0, 0, side - 1, side - 1))


def rearrange(root: Quad, order: tuple[int, ...], on_block: Callable[[int], int]) -> Quad:
    """A reflection: each node's quarters put in this order, and each block redrawn."""

    @cache
    def reflect(square: Quad) -> Quad:
        if isinstance(square, int):
            return square and on_block(square)
        return Node(tuple(map(reflect, (square.quarters[i] for i in order))))

    return reflect(root)
