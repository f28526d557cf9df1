"""JSON, or Python's printing of it: rows, pairs or objects with x and y, perhaps under a key."""

import json
import re
from typing import Any

from sparselife.errors import LifeError, PatternError
from sparselife.formats import lif
from sparselife.formats.facts import FileFacts, from_counts
from sparselife.formats.homemade import marks, positions
from sparselife.formats.homemade.marks import Row
from sparselife.formats.lines import Line
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.support import numerals
from sparselife.support.text import quoted

_LIKELY_KEY = re.compile("cell|live|grid|board|pattern|state|coord|point|field|world|map|data")
_FROM_PYTHON = {"(": "[", ")": "]", "'": '"', "True": "true", "False": "false", "None": "null"}
_ANYWHERE = Line(1, "")


def read(text: str, facts: FileFacts) -> PatternFile | None:
    """None if it only starts as JSON does."""
    document = _parsed(re.sub(r"(?m)^[ \t]*(```\w*|//.*)$", "", text))
    if document is None:
        return None
    table = _read_keys(document, facts) if isinstance(document, dict) else document
    if not _is_table(table):
        return None
    if isinstance(table[0], dict):
        names = list({name for item in table for name in item if name.lower() in positions.NAMES})
        names.sort(key=lambda name: positions.NAMES.index(name.lower()))
        rows = [Row(_ANYWHERE, [_mark(item.get(name, 1)) for name in names]) for item in table]
        return positions.read_columns(names, rows, facts)
    fields = [row if isinstance(row, str) else list(map(_mark, row)) for row in table]
    if facts.live is None and isinstance(table[0], list) and positions.are_listed(fields):
        cells = (lif.position_on(Line(1, " ".join(row)), list(row)) for row in fields)
        return facts.pattern(Cells.of(cells), is_positioned=True)
    return marks.read([Row(_ANYWHERE, row) for row in fields], facts)


def _parsed(text: str) -> Any:
    faults: list[json.JSONDecodeError] = []
    for _ in range(2):
        try:
            return json.loads(text, parse_int=numerals.position)
        except json.JSONDecodeError as error:
            faults.append(error)
        except RecursionError:
            raise LifeError("this JSON is nested too deeply") from None
        text = re.sub(r"[()']|True|False|None", lambda old: _FROM_PYTHON[old[0]], text)
    if re.match(r"""[\s\[]*\{\s*["']\w*["']\s*:""", text):  # other brackets may hold a grid
        fault = faults[0]
        raise PatternError(f"this JSON is broken: {fault.msg}", fault.lineno, fault.colno)
    return None


def _is_table(value: Any) -> bool:
    def is_row(row: Any) -> bool:
        if isinstance(row, str):
            return len(row) > 1 and len(set(row)) <= 2
        return bool(row) and isinstance(row, list) and not {list, dict} & set(map(type, row))

    def is_cell(item: Any) -> bool:
        return isinstance(item, dict) and positions.has_both_axes(list(item))

    is_list = bool(value) and isinstance(value, list)
    return is_list and (all(map(is_row, value)) or all(map(is_cell, value)))


def _mark(value: Any) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value)


def _read_keys(document: dict[str, Any], facts: FileFacts) -> Any:
    """Returns the list of cells."""
    keys = {name.lower(): value for name, value in document.items()}
    facts.unread |= {"other keys"} if len(keys) > 1 else set()
    rule = _first(keys, "rule rules ruleset rulestring rule_string")
    counts = {name.lower(): n for name, n in rule.items()} if isinstance(rule, dict) else keys
    both = _first(counts, "b birth born"), _first(counts, "s survival survive survives")
    if None not in both:
        rule = from_counts(*map(_mark, both))
    if rule is not None:
        facts.name_rule(_mark(rule))
    for tag, name in (("N", "name"), ("O", "author"), ("C", "description")):
        if isinstance(keys.get(name), str):
            facts.note(tag, keys[name])
    width, height = _first(keys, "width cols columns"), keys.get("height")
    if type(width) is type(height) is int:
        facts.frame = Box.at(0, 0, width, height)

    if type(width) is int and width > 1:  # which cuts a flat list into rows
        flat = {k: v for k, v in keys.items() if isinstance(v, list) and not _is_table(v)}
        keys |= {k: [v[i : i + width] for i in range(0, len(v), width)] for k, v in flat.items()}
    names = [key for key, value in keys.items() if _is_table(value)]
    names = list(filter(_LIKELY_KEY.search, names)) or names
    if not names:
        raise LifeError("no key at the top of this JSON has rows of cells or a list of positions")
    if names[1:]:
        raise LifeError(f"both {quoted(names[0])} and {quoted(names[1])} could be the cells")
    return keys[names[0]]


def _first(keys: dict[str, Any], names: str) -> Any:
    return next((keys[name] for name in names.split() if name in keys), None)
