"""JSON: rows of cells, pairs, or objects with an x and a y, perhaps under some key."""

import json
import re
from collections.abc import Iterator
from typing import Any

from sparselife.errors import LifeError, PatternError
from sparselife.errors.remedies import NameLiveMarks
from sparselife.formats import marks
from sparselife.formats.facts import FileFacts
from sparselife.formats.preambles import STATE_NAMES, WHOLE, X_NAMES, Y_NAMES
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.support import numerals
from sparselife.support.text import quoted

_LIKELY_KEY = re.compile(
    "cell|live|grid|board|pattern|state|coord|point|field|world|map|data", re.I
)
_FROM_PYTHON = {"(": "[", ")": "]", "'": '"', "True": "true", "False": "false", "None": "null"}
_DEEPEST = 6


def read(text: str, facts: FileFacts) -> PatternFile | None:
    """None if it only starts as JSON does."""
    document = _parsed(text)
    if document is None:
        return None
    found = list(_tables(document, "", {}, _DEEPEST))
    if not found:
        raise LifeError("this is JSON, but with no rows of cells and no list of positions in it")
    key, table, beside = max(found, key=lambda each: bool(_LIKELY_KEY.search(each[0])))
    if found[1:]:
        which = f"the first under {quoted(key)}" if key else "the first"
        facts.warn(f"the JSON has {len(found)} lists that could be cells; read {which}")
    _read_facts(beside, facts)
    if isinstance(table[0], dict):
        return _listed([cell for item in table if (cell := _position(item))], facts)
    if facts.live is None and _are_pairs(table, facts):
        return _listed(table, facts)
    return marks.read(
        [row if isinstance(row, str) else list(map(_mark, row)) for row in table], facts
    )


def _parsed(text: str) -> Any:
    """Python's own printing of lists and tuples is near enough to pass too."""
    as_list = re.sub(r"^\s*\{(\s*\(.*\)\s*)\}\s*$", r"[\1]", text, flags=re.S)  # a set
    faults: list[json.JSONDecodeError] = []
    for attempt in (text, as_list):
        if faults:
            attempt = re.sub(r"[()']|True|False|None", lambda old: _FROM_PYTHON[old[0]], attempt)
        try:
            return json.loads(attempt, parse_int=numerals.position, parse_float=_number)
        except json.JSONDecodeError as error:
            faults.append(error)
        except RecursionError:
            raise LifeError("this JSON is nested too deeply") from None
    # Rows in brackets, one to a line, may still be a grid that NumPy or a person has written.
    if re.match(r'[\s\[]*\{\s*"', text) or re.match(r"\s*\[\s*\[.*\]\s*,\s*\[", text[:10_000]):
        raise PatternError(
            f"this JSON is broken: {faults[0].msg}", faults[0].lineno, faults[0].colno
        )
    return None


def _number(text: str) -> int | float:
    return numerals.position(text.partition(".")[0]) if re.fullmatch(WHOLE, text) else float(text)


def _tables(
    value: Any, key: str, beside: dict[str, Any], depth: int
) -> Iterator[tuple[str, list[Any], dict[str, Any]]]:
    """Each list that could be the cells, with its key and the other keys around it."""
    if isinstance(value, dict) and depth:
        beside = beside | {name.lower(): item for name, item in value.items()}
        for name, item in value.items():
            yield from _tables(item, name, beside, depth - 1)
    elif isinstance(value, list) and value and depth:
        width = beside.get("width", beside.get("cols", beside.get("columns")))
        if all(map(_is_row, value)) or all(map(_has_position, value)):
            yield key, value, beside
        elif _is_row(value) and _LIKELY_KEY.search(key) and type(width) is int and width > 1:
            yield key, [value[i : i + width] for i in range(0, len(value), width)], beside
        else:
            for item in value:
                yield from _tables(item, key, beside, depth - 1)


def _is_row(value: Any) -> bool:
    if isinstance(value, str):
        return len(value) > 1 and len(set(value)) <= 2
    return (
        isinstance(value, list)
        and bool(value)
        and not any(isinstance(v, list | dict) for v in value)
    )


def _named(item: dict[str, Any], names: tuple[str, ...], otherwise: Any = None) -> Any:
    return next((value for name, value in item.items() if name.lower() in names), otherwise)


def _has_position(item: Any) -> bool:
    return isinstance(item, dict) and all(
        type(_named(item, at)) is int for at in (X_NAMES, Y_NAMES)
    )


def _position(item: dict[str, Any]) -> list[int] | None:
    is_dead = marks.is_plainly_dead(_mark(_named(item, STATE_NAMES, 1)))
    return None if is_dead else [_named(item, X_NAMES), _named(item, Y_NAMES)]


def _mark(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def _are_pairs(table: list[Any], facts: FileFacts) -> bool:
    if not all(isinstance(row, list) and len(row) == 2 for row in table):
        return False
    if strays := [value for row in table for value in row if type(value) is not int]:
        if len({_mark(value) for row in table for value in row}) > 2:
            raise LifeError(
                f"a position in this JSON is no whole number: {json.dumps(strays[0])[:40]}"
            )
        return False
    if {number for row in table for number in row} <= {0, 1}:
        if len(set(map(tuple, table))) < len(table):  # a list of cells would not repeat one
            return False
        facts.warn("read as x y pairs, though it could be a grid two cells wide", NameLiveMarks())
    return True


def _listed(cells: list[list[int]], facts: FileFacts) -> PatternFile:
    return facts.pattern(Cells.of((x, y) for x, y in cells), is_positioned=True)


def _read_facts(keys: dict[str, Any], facts: FileFacts) -> None:
    facts.stated = []  # the keys say it better than a search of the lines
    rule = _named(keys, ("rule", "rules", "ruleset", "rulestring", "rule_string"))
    counts = rule if isinstance(rule, dict) else keys
    birth = _named(counts, ("b", "birth", "born"))
    survival = _named(counts, ("s", "survival", "survive", "survives"))
    if birth is not None and survival is not None:
        rule = "B{}/S{}".format(*(re.sub(r"\D", "", _mark(each)) for each in (birth, survival)))
    if rule is not None:
        try:
            facts.set_rule(_mark(rule))
        except LifeError as error:
            facts.warn(f"the rule in the JSON was not used: {error.cause}")
    for tag, name in (("N", "name"), ("O", "author"), ("C", "description")):
        if isinstance(keys.get(name), str):
            facts.note(tag, keys[name])
    if type(keys.get("width")) is type(keys.get("height")) is int:
        facts.frame = Box.at(0, 0, keys["width"], keys["height"])
