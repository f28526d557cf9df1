"""Golly's macrocell format: a quadtree, one square to a line, children before parents.

A leaf is 8×8 cells, such as `.*$..*$***$`. A node, such as `4 0 1 0 0`, is its level and the
numbers of its quarters: the squares are counted from 1, and 0 is empty.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from sparselife.errors import LifeError
from sparselife.formats.facts import ReadState
from sparselife.formats.limits import MAX_LEVEL
from sparselife.formats.lines import Line, rule_text, split_tag, tagged_lines
from sparselife.model.board import PatternFile
from sparselife.model.cells import Cells, bitmap, block, layered, tree
from sparselife.model.cells.tree import CORNERS, Nodes, Quad
from sparselife.model.geometry import Box, Cell
from sparselife.model.rules import LIFE, Rule
from sparselife.model.world import PLANE
from sparselife.support.text import quoted
from sparselife.version import VERSION

_LEAF_LEVEL, _LEAF_SIDE = 3, 8
_NODE = re.compile(r"\s+".join(["([0-9]{1,18})"] * 5))
_AS_DIGITS = str.maketrans(".*", "01")
_MASKS = [block.mask(Box.at(0, 0, 1 << level, 1 << level)) for level in range(block.LEVEL)]
_LEAF_ROWS = [
    bitmap.digits(row).rstrip("0").replace("0", ".").replace("1", "*") + "$" for row in range(256)
]


def read(lines: Iterable[Line], facts: ReadState) -> PatternFile:
    """Read the lines after `[M2]`. The tree is kept as it is, never expanded."""
    facts.world, body = PLANE, []
    for line in lines:
        if line.text.lstrip().startswith("#"):
            with line.error_context():
                _read_comment(line, facts)
        elif line.text.strip():
            body.append(line)
    occupied, *planes = (_plane(body, facts, i) for i in range(facts.find_rule().plane_count))
    return facts.pattern(layered(occupied, planes), is_positioned=True)


def _corner(level: int) -> Cell:
    """Return the root's corner. It is one row low, because Golly's y axis once pointed up."""
    return -(1 << level - 1), 1 - (1 << level - 1)


def _plane(body: list[Line], facts: ReadState, plane: int) -> Cells:
    """Read one plane: 0 is the occupied cells, and the others are those of `StateCells`."""
    nodes = Nodes()
    squares: list[tuple[int, Quad]] = [(0, 0)]  # each with its level; number 0 is empty
    for line in body:
        if line.text.lstrip()[0] in ".*$":
            squares.append((_LEAF_LEVEL, 0 if plane else _leaf(line)))
        else:
            squares.append(_node(line, squares, nodes, facts, plane))
    level, root = squares[-1]
    if len(squares) > 2 and squares[-2][0] >= level:
        raise body[-1].error("the last square is not the largest, so the file is cut short")
    return Cells(root, max(level, block.LEVEL), *_corner(max(level, 1)))


def _read_comment(line: Line, facts: ReadState) -> None:
    comment = line.text.strip()
    tag, text = split_tag(comment)
    if re.match(r"#R(?![Uu][Ll][Ee])[A-Z]\S+$|#G[0-9]", comment):  # Golly needs no space
        tag, text = comment[1], comment[2:]
    if tag.upper() == "R":
        facts.name_rule(text, line.error_context())
    elif tag.upper() == "G":
        facts.set_generation(text)
    else:
        facts.note(tag, text)


def _leaf(line: Line) -> int:
    if stray := re.search(r"[^.*$\s]|[.*]{9}", line.text):
        raise line.error("a leaf is rows of up to 8 `.` or `*`, each ended by `$`", stray.end() - 1)
    rows = "".join(line.text.split()).rstrip("$").translate(_AS_DIGITS).split("$")
    if len(rows) > _LEAF_SIDE or max(map(len, rows)) > _LEAF_SIDE:
        raise line.error("a leaf is at most 8 cells by 8")
    return sum(bitmap.from_digits(row) << y * block.SIDE for y, row in enumerate(rows))


def _node(
    line: Line, squares: list[tuple[int, Quad]], nodes: Nodes, facts: ReadState, plane: int
) -> tuple[int, Quad]:
    match = _NODE.search(line.text)
    if not match or match[0] != line.text.strip():
        raise line.error(f"expected a level and four squares, not {quoted(line.text.strip())}")
    level, *numbers = map(int, match.groups())
    if not 1 <= level <= MAX_LEVEL:
        raise line.error(f"a level is from 1 to {MAX_LEVEL}, not {level}")
    quarters: list[Quad] = []
    for group, number in enumerate(numbers, 2):
        fault = None
        if level == 1:  # files of many states end in single cells
            with line.error_context(match.start(group)):
                quarters.append(_bit(number, facts, plane))
            continue
        if number >= len(squares):
            fault = f"square {len(squares)} points forwards, to square {number}"
        elif number and squares[number][0] != level - 1:
            fault = f"square {number} has level {squares[number][0]}, not {level - 1}"
        if fault:
            raise line.error(fault, match.start(group))
        quarters.append(squares[number][1])
    if level > block.LEVEL:
        return level, nodes[tuple(quarters)]
    return level, sum(map(int.__lshift__, map(tree.bits, quarters), _offsets(level)))


def _bit(state: int, facts: ReadState, plane: int) -> int:
    states = facts.find_rule().states
    if facts.has_marked_states:
        facts.see_mark(state)
        return state & 1
    if state >= states > 2:
        raise LifeError(f"there is a state {state}, but the rule's last is {states - 1}")
    if state >= states:
        raise LifeError(f"state {state} is a third state, but the rule has only two")
    return state and (state - 1 >> plane - 1 & 1 if plane else 1)


def _offsets(level: int) -> list[int]:
    """Return the bits at which a square's quarters start, if it is no larger than a block."""
    return [(x + y * block.SIDE) << level - 1 for x, y in CORNERS]


def write(pattern: PatternFile) -> Iterator[str]:
    level, box = block.LEVEL, pattern.cells.bounds
    while box and not Box.at(*_corner(level), 1 << level, 1 << level).covers(box):
        level += 1
    if level > MAX_LEVEL:
        raise LifeError(f"a macrocell file reaches only 2^{MAX_LEVEL - 1} cells from the middle")
    yield f"[M2] (sparselife {VERSION})\n#R {rule_text(pattern)}\n"
    if pattern.generation:
        yield f"#G {pattern.generation}\n"
    yield from tagged_lines(pattern)
    roots = [each.square(*_corner(level), level) for each in (pattern.cells, *pattern.cells.planes)]
    yield from _lines(tuple(roots), level, _has_leaves(pattern.rule or LIFE))


def _has_leaves(rule: Rule) -> bool:
    """Whether Golly takes 8×8 leaves: its algorithms for many states do not, even for 23/3/2."""
    return rule.states == 2 and not rule.source and not re.search("/2[HV]?$", rule.name)


def _quarters(square: Quad, level: int) -> tree.Quarters:
    if isinstance(square, int) and square:
        return tuple(square >> offset & _MASKS[level - 1] for offset in _offsets(level))
    return tree.split(square)


def _lines(roots: tuple[Quad, ...], root_level: int, has_leaves: bool) -> list[str]:
    """Return a tree's lines, down to leaves or to single cells. `roots` has one for each plane."""
    numbers: dict[str, int] = {}  # of the lines; equal squares have equal lines

    @cache
    def number(planes: tuple[Quad, ...], level: int) -> int:
        if not planes[0]:
            return 0
        if level == 0:
            return 1 + sum(1 << bit for bit, is_set in enumerate(planes[1:]) if is_set)
        if level == _LEAF_LEVEL and has_leaves:
            rows = tree.bits(planes[0]).to_bytes(block.BYTES, "little")[: 4 * _LEAF_SIDE : 4]
            line = "".join(_LEAF_ROWS[row] for row in rows.rstrip(b"\0"))
        else:
            quarters = zip(*(_quarters(plane, level) for plane in planes), strict=True)
            line = "{} {} {} {} {}".format(level, *map(number, quarters, [level - 1] * 4))
        return numbers.setdefault(line + "\n", len(numbers) + 1)

    number(roots, root_level)
    return list(numbers)
