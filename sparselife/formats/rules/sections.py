"""A `.rule` file as a rule: a `@TABLE` or a `@TREE`, with `@COLORS` and `@NAMES`."""

import re
from collections.abc import Iterator
from copy import copy
from functools import lru_cache

from sparselife.errors import LifeError
from sparselife.formats.lines import Line, numbered
from sparselife.formats.rules import table_section, tree_section
from sparselife.model.rules.built_in import WireWorld, wireworld_tree
from sparselife.model.rules.rule import BIT, Colour, Rule, SquareRule, gradient, table_of
from sparselife.model.rules.trees import Tree, TreeRule
from sparselife.model.transform import IDENTITY, Transform
from sparselife.support.text import harmless, strip_controls

MAX_BYTES = 16 << 20
NAME = r"[\w.+()&@~^%-]{1,200}"  # what a pattern's header can carry

_KINDS = ("@TABLE", "@TREE")

Section = list[Line]  # its title, and then the lines that say something, without their comments


@lru_cache(8)
def read(text: str, name: str) -> Rule:
    if len(text) > MAX_BYTES:
        raise LifeError(f"a rule file may have {MAX_BYTES >> 20} MB at most")
    sections = sections_of(text)
    kind = next((title for title in sections if title in _KINDS), None)
    if kind is None:
        raise LifeError("it has no @TABLE and no @TREE, so it gives no rule")
    title, *lines = sections[kind]
    with title.error_context():
        if kind == "@TREE":
            rule = _simplest(name, tree_section.read(lines), (IDENTITY,))
        else:
            rule = _simplest(name, *table_section.read(lines))
    untitled = re.sub(r"(?m)^[ \t]*@RULE.*\n?", "", text).strip()  # the title may have another name
    rule.source = f"@RULE {name}\n{harmless(untitled)}\n"
    rule.colours = colours_in(sections, rule.states) or rule.colours
    rule.state_names = dict(_names(sections.get("@NAMES", []))) or rule.state_names
    return rule


def gives_rule(text: str) -> bool:
    return any(kind in sections_of(text) for kind in _KINDS)


def recoloured(rule: Rule, text: str) -> Rule:
    """With the colours of a file that gives no rule of its own."""
    painted = copy(rule)
    painted.colours = colours_in(sections_of(text), rule.states) or rule.colours
    return painted


def sections_of(text: str) -> dict[str, Section]:
    """Of those with the same title, the first."""
    sections: dict[str, Section] = {}
    section: Section = []
    for line in numbered(text):
        if line.text.lstrip().startswith("@"):
            section = [line]
            sections.setdefault(line.text.split()[0].upper(), section)
        elif content := line.text.partition("#")[0].rstrip():
            section.append(line._replace(text=content))
    return sections


def _simplest(name: str, tree: Tree, symmetries: tuple[Transform, ...]) -> Rule:
    """As the kind of rule that the engines take best."""
    if tree.walk([0] * len(tree.cells)):
        raise LifeError("it changes a cell in state 0 among others in state 0, which cannot be")
    if tree.states == 2:
        return SquareRule(name, table_of(lambda i: tree.walk([i & BIT[c] > 0 for c in tree.cells])))
    if tree.digest == wireworld_tree().digest:
        return WireWorld(name)
    return TreeRule(name, tree, symmetries)


def colours_in(sections: dict[str, Section], states: int) -> dict[int, Colour]:
    """As in Golly, a line that gives no colour is passed over."""
    colours: dict[int, Colour] = {}
    for line in sections.get("@COLORS", []):
        match = re.match(r"\s*((?:[0-9]{1,3}\b[\s,]*){4,6})", line.text)
        numbers = [min(int(each), 255) for each in re.findall("[0-9]+", match[1])] if match else []
        if len(numbers) == 6:
            r, g, b, *last = numbers
            colours |= gradient((r, g, b), (last[0], last[1], last[2]), states)
        elif numbers and numbers[0] < states:
            colours[numbers[0]] = numbers[1], numbers[2], numbers[3]
    return colours


def _names(lines: Section) -> Iterator[tuple[int, str]]:
    for line in lines:
        if match := re.match(r"\s*([0-9]{1,3})\s+(.{1,60})", line.text):
            yield int(match[1]), strip_controls(match[2])
