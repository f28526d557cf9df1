"""Golly's macrocell format: a quadtree, one square to a line, children before parents."""

import re
from collections.abc import Iterable, Iterator

from sparselife.errors import LifeError
from sparselife.formats.facts import FileFacts
from sparselife.formats.limits import MAX_LEVEL
from sparselife.formats.lines import Line, rule_text, split_tag, tagged_lines
from sparselife.model.cells import Cells, bitmap, block, tree
from sparselife.model.cells.tree import CORNERS, Nodes, Square
from sparselife.model.geometry import Box, Cell
from sparselife.model.pattern_file import PatternFile
from sparselife.model.world import PLANE
from sparselife.support.text import quoted
from sparselife.version import VERSION

_LEAF_LEVEL, _LEAF_SIDE = 3, 8
_NODE = re.compile(r"\s+".join(["([0-9]{1,18})"] * 5))
_AS_DIGITS = str.maketrans(".*", "01")


def _corner(level: int) -> Cell:
    """Golly's y axis once pointed up, which is why its root sits one row lower than centred."""
    return -(1 << level - 1), 1 - (1 << level - 1)


def read(lines: Iterable[Line], facts: FileFacts) -> PatternFile:
    """The lines after `[M2]`. The tree is kept as it is, never expanded."""
    facts.world, nodes = PLANE, Nodes()
    squares: list[tuple[int, Square]] = [(0, 0)]  # each with its level; number 0 is empty
    for line in lines:
        text = line.text.strip()
        if text.startswith("#"):
            with line.error_context():
                _read_comment(text, facts)
            continue
        if text and facts.stated:
            facts.obey_stated_rules()  # which may say what the states mean
        if text[:1] in (".", "*", "$"):
            squares.append((_LEAF_LEVEL, _leaf(line)))
        elif text:
            squares.append(_node(line, squares, nodes, facts))
    level, root = squares[-1]
    if len(squares) > 2 and squares[-2][0] >= level:
        facts.warn("the last square is not the largest, so the file may be cut short")
    cells = Cells(root, max(level, block.LEVEL), *_corner(max(level, 1)))
    return facts.pattern(cells, is_positioned=True)


def _read_comment(comment: str, facts: FileFacts) -> None:
    tag, text = split_tag(comment)
    if re.match(
        r"#R(?![Uu][Ll][Ee])[A-Z]\S+$|#G[0-9]", comment
    ):  # Golly needs no space after the letter
        tag, text = comment[1], comment[2:]
    if tag.upper() == "R":
        facts.set_rule(text)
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
    line: Line, squares: list[tuple[int, Square]], nodes: Nodes, facts: FileFacts
) -> tuple[int, Square]:
    match = _NODE.search(line.text)
    if not match or match[0] != line.text.strip():
        raise line.error(f"expected a level and four squares, not {quoted(line.text.strip())}")
    level, *numbers = map(int, match.groups())
    if not 1 <= level <= MAX_LEVEL:
        raise line.error(f"a level is from 1 to {MAX_LEVEL}, not {level}")
    quarters: list[Square] = []
    for group, number in enumerate(numbers, 2):
        fault = None
        if level == 1:  # files of many states end in single cells
            facts.see_state(number)
            if number > 1 and not facts.has_marked_states:
                fault = f"state {number} is a third state, but the rule has only two"
        elif number >= len(squares):
            fault = f"square {len(squares)} points forwards, to square {number}"
        elif number and squares[number][0] != level - 1:
            fault = f"square {number} has level {squares[number][0]}, not {level - 1}"
        if fault:
            raise line.error(fault, match.start(group))
        quarters.append(number & 1 if level == 1 else squares[number][1])
    if level > block.LEVEL:
        return level, nodes[tuple(quarters)]
    return level, sum(map(int.__lshift__, map(tree.bits, quarters), _offsets(level)))


def _offsets(level: int) -> list[int]:
    """Where the quarters of a square lie in a block, if it is no larger than one."""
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
    yield from _square_lines(pattern.cells.square(*_corner(level), level), level)


def _square_lines(root: Square, root_level: int) -> list[str]:
    numbers: dict[str, int] = {}  # of the lines; equal squares have equal lines
    seen: dict[tuple[Square, int], int] = {}
    masks = {k: block.mask(Box.at(0, 0, 1 << k, 1 << k)) for k in range(_LEAF_LEVEL, block.LEVEL)}

    def number(square: Square, level: int) -> int:
        if square and (square, level) not in seen:
            if level == _LEAF_LEVEL:
                rows = tree.bits(square).to_bytes(block.BYTES, "little")[: 4 * _LEAF_SIDE : 4]
                line = "".join(_LEAF_ROWS[row] for row in rows.rstrip(b"\0"))
            else:
                quarters = tree.split(square)
                if isinstance(square, int):
                    quarters = tuple(square >> i & masks[level - 1] for i in _offsets(level))
                line = "{} {} {} {} {}".format(level, *map(number, quarters, [level - 1] * 4))
            seen[square, level] = numbers.setdefault(line + "\n", len(numbers) + 1)
        return seen.get((square, level), 0)

    number(root, root_level)
    return list(numbers)


_LEAF_ROWS = [
    bitmap.digits(row).rstrip("0").replace("0", ".").replace("1", "*") + "$" for row in range(256)
]
