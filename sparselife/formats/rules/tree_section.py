"""`@TREE`: three settings, and then a node to a line, as its level and an entry for each state."""

import re

from sparselife.errors import LifeError
from sparselife.formats.lines import Line
from sparselife.model.rules.notations.square import checked_states
from sparselife.model.rules.trees import MAX_ENTRIES, Tree
from sparselife.support.text import quoted

_EDGES = ((0, -1), (-1, 0), (1, 0), (0, 1), (0, 0))
_CELLS = {4: _EDGES, 8: ((-1, -1), (1, -1), (-1, 1), (1, 1), *_EDGES)}  # by num_neighbors
_SETTINGS = ("num_states", "num_neighbors", "num_nodes")


def read(lines: list[Line]) -> Tree:
    states, neighbours, count = _settings(lines[: len(_SETTINGS)])
    levels: list[int] = []
    nodes: list[tuple[int, ...]] = []
    for line in lines[len(_SETTINGS) :]:
        words = line.text.split()
        if (
            len(words) != states + 1
            or not re.fullmatch(r"[\s0-9]*", line.text)
            or max(map(len, words)) > 9
        ):
            raise line.error(f"a node is its level and {states} more numbers")
        level, *entries = map(int, words)
        if not 1 <= level <= neighbours + 1:
            raise line.error(f"a level is from 1 to {neighbours + 1}, not {level}")
        for entry in entries:
            if level == 1 and entry >= states:
                raise line.error(f"there is a state {entry}, but the last is {states - 1}")
            if level > 1 and (entry >= len(nodes) or levels[entry] != level - 1):
                raise line.error(f"{entry} is not an earlier node of level {level - 1}")
        if len(nodes) == count:
            raise line.error(f"this is a node too many, as num_nodes is {count}")
        levels.append(level)
        nodes.append(tuple(entries))
    if len(nodes) < count:
        raise lines[-1].error(f"it ends after {len(nodes)} nodes, but num_nodes is {count}")
    if levels[-1:] != [neighbours + 1]:
        raise lines[-1].error(f"the last node is the root, and must have level {neighbours + 1}")
    return Tree(_CELLS[neighbours], dict(enumerate(nodes)), count - 1)


def _settings(lines: list[Line]) -> list[int]:
    found = {}
    for line in lines:
        match = re.fullmatch(r"\s*(\w+)\s*=\s*([0-9]{1,9})", line.text)
        if not match or match[1] not in _SETTINGS:
            raise line.error(f"expected {', '.join(_SETTINGS)} first, not {quoted(line.text)}")
        found[match[1]] = number = int(match[2])
        with line.error_context():
            if match[1] == "num_states":
                checked_states(number)
            elif match[1] == "num_neighbors" and number not in _CELLS:
                raise LifeError("num_neighbors is 4 or 8")
            if found.get("num_states", 2) * found.get("num_nodes", 0) > MAX_ENTRIES:
                raise LifeError(f"it has over {MAX_ENTRIES:,} branches, which is the limit")
    if missing := [name for name in _SETTINGS if name not in found]:
        raise LifeError(f"the tree has no {missing[0]}")
    return [found[name] for name in _SETTINGS]
