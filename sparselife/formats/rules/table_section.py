"""`@TABLE`: three settings, variables, and transitions of which the first that matches wins."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from sparselife.errors import LifeError
from sparselife.formats.lines import Line
from sparselife.model.rules import transitions
from sparselife.model.rules.notations.square import checked_states
from sparselife.model.rules.transitions import NEIGHBOURHOODS, Layout, Transition
from sparselife.model.rules.trees import Tree
from sparselife.model.transform import Transform
from sparselife.support.text import quoted

MAX_TRANSITIONS = 500_000  # with every value of the bound variables, in every symmetry

_SETTINGS = ("n_states", "neighborhood", "symmetries")
_SETTING = re.compile(r"\s*(n_states|neighbou?rhood|symmetries)\s*:\s*(\S*)", re.I)
_VARIABLE = re.compile(r"\s*var\s+([^\s=,{}]+)(.*)", re.I)
_ENTRY = re.compile(r"\{[^{}]*\}|[^\s,]+")

Variables = dict[str, list[int]]


def read(lines: list[Line]) -> tuple[Tree, tuple[Transform, ...]]:
    """With the symmetries that the table says it has."""
    states, layout = _settings(lines)
    variables: Variables = {}
    found: list[Transition] = []
    for line in lines:
        with line.error_context():
            if variable := _VARIABLE.match(line.text):
                variables[variable[1]] = _values(variable[2], variables, states)
            elif not _SETTING.match(line.text):
                room = (MAX_TRANSITIONS - len(found)) // len(layout.orders)
                for each in _bound(_entries(line.text, layout), variables, states, room):
                    found += layout.arranged(each)
    return transitions.tree_of(found, states, layout), layout.symmetries


def _settings(lines: list[Line]) -> tuple[int, Layout]:
    found: dict[str, tuple[Line, str]] = {}
    for line in lines:
        if setting := _SETTING.match(line.text):
            name = setting[1].lower().replace("bour", "bor")
            if found.setdefault(name, (line, setting[2]))[1] != setting[2]:
                raise line.error(f"a table has only one value for {name}")
    if missing := [name for name in _SETTINGS if name not in found]:
        raise LifeError(f"the table has no `{missing[0]}:`")
    line, number = found["n_states"]
    with line.error_context():
        if not re.fullmatch("[0-9]{1,9}", number):
            raise LifeError(f"{quoted(number)} is not a number of states")
        states = checked_states(int(number))
    line, name = found["neighborhood"]
    known = next((each for each in NEIGHBOURHOODS if each.lower() == name.lower()), None)
    if known is None:
        choices = ", ".join(NEIGHBOURHOODS)
        raise line.error(
            f"the neighborhood {quoted(name)} is not supported; those that are: {choices}"
        )
    line, symmetries = found["symmetries"]
    with line.error_context():
        return states, Layout.named(known, symmetries)


def _values(text: str, variables: Variables, states: int) -> list[int]:
    values = []
    for word in re.findall(r"[^\s,={}]+", text):
        if word not in variables and not re.fullmatch("[0-9]{1,9}", word):
            raise LifeError(f"{quoted(word)} is neither a state nor a variable")
        if word not in variables and int(word) >= states:
            raise LifeError(f"there is a state {int(word)}, but the last is {states - 1}")
        values += variables.get(word) or [int(word)]
    if not values:
        raise LifeError("a set of states cannot be empty")
    return list(dict.fromkeys(values))


def _entries(text: str, layout: Layout) -> list[str]:
    entries, wanted = _ENTRY.findall(text), len(layout.neighbours) + 2
    is_compact = entries and entries[0].isdigit() and (len(entries[0]) > 3 or not entries[1:])
    if is_compact:  # with few states, commas may be left out
        entries = list(entries[0])
    if len(entries) < wanted:
        cause = f"a transition has {wanted} entries (the cell, its neighbours, its new state)"
        raise LifeError(f"{cause}, but this has {len(entries)}")
    return entries[:wanted]  # as in Golly, the rest is a remark


def _bound(
    entries: list[str], variables: Variables, states: int, room: int
) -> Iterator[Transition]:
    """One for each choice of values for the variables that are named twice."""
    sets = [variables.get(entry) or _values(entry, variables, states) for entry in entries]
    # The first in the alphabet changes fastest.
    names = sorted({e for e in entries if e in variables and entries.count(e) > 1}, reverse=True)
    if entries[-1] not in names and sets[-1][1:]:
        raise LifeError(f"the new state, {quoted(entries[-1])}, must be one of the inputs too")
    if prod(len(variables[name]) for name in names) > room:
        raise LifeError(
            f"the table expands to over {MAX_TRANSITIONS:,} transitions, which is the limit"
        )
    masks = [sum(1 << state for state in each) for each in sets]
    for values in product(*map(variables.__getitem__, names)):
        chosen = {name: 1 << value for name, value in zip(names, values, strict=True)}
        *inputs, output = map(chosen.get, entries, masks)
        yield Transition(tuple(inputs), output.bit_length() - 1)
