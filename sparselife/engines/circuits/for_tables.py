"""Circuits for rule tables."""

import operator
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

from sparselife.engines.circuits.gates import Bits, Gates, View, without
from sparselife.model.rules.trees import Tree


def wireworld(one_or_two: Gates, planes: Sequence[View]) -> list[Bits]:
    head, tail, wire = (plane.cell(0, 0) for plane in planes)
    sparks = wire & one_or_two(planes[0])
    return [sparks, head, tail | wire ^ sparks]


def down_tree(tree: Tree, planes: Sequence[View]) -> list[int]:
    """All cells go down the tree at once: each node has a bit for every cell that reaches it.

    Only the nodes that are reached cost anything, so this is for Python's integers alone.
    """
    around = [[plane.cell(dx, dy) for plane in planes] for dx, dy in tree.cells]
    active = reduce(operator.or_, (plane for cell in around for plane in cell))
    reached = {tree.root: active}
    for cell in around:
        in_states, following = _by_state(cell, active), defaultdict[int, int](int)
        for node, cells in reached.items():
            entries = tree.nodes[node]
            if entries.count(entries[0]) == len(entries):
                following[entries[0]] |= cells
                continue
            for state, in_state in in_states:
                if both := cells & in_state:
                    following[entries[state]] |= both
        reached = following
    result = [reached.get(1, 0)]
    for bit in range(len(planes) - 1):
        result.append(
            reduce(operator.or_, (c for n, c in reached.items() if n and n - 1 >> bit & 1), 0)
        )
    return result


def _by_state(planes: list[int], among: int) -> list[tuple[int, int]]:
    occupied = reduce(operator.or_, planes)
    found = [(1, occupied)]
    for bit, plane in enumerate(planes[1:]):
        higher = [(state + (1 << bit), cells & plane) for state, cells in found]
        lower = [(state, without(cells, plane)) for state, cells in found]
        found = [each for each in lower + higher if each[1]]
    return [(0, among ^ occupied), *found]
