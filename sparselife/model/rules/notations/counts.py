"""B3/S23 and its kin: with Hensel's letters, with H or V, and with a number of states."""

import re

from sparselife.errors import LifeError
from sparselife.model.rules.rule import CENTRE, LifeLike, Rule, SquareRule
from sparselife.support.text import quoted

MAX_STATES = 256

_PART = r"(?:[0-9][-aceijknqrtwyz]*)*"
_B, _S = rf"(?P<birth>{_PART})", rf"(?P<survival>{_PART})"
_STATES = r"(?:[/_][cg]?(?P<states>[0-9]{1,9}))?"
_SPELLINGS = (
    rf"b{_B}[/_]?s{_S}{_STATES}",
    rf"s{_S}[/_]?b{_B}{_STATES}",
    rf"g(?P<states>[0-9]{{1,9}})/?b{_B}/?s{_S}",
    rf"b{_B}/{_S}{_STATES}",
    rf"s?{_S}[/_]b?{_B}{_STATES}",
    rf"b(?=[0-9]){_B}",
    rf"s(?=[0-9]){_S}",
)
_NEIGHBOURS = {"": 8, "h": 6, "v": 4}


def parse(spelling: str, text: str) -> Rule | None:
    """`spelling` is the text in lower case, without its spaces."""
    suffix = spelling[-1:] if spelling[-1:] in ("h", "v") else ""
    matches = (re.fullmatch(form, spelling.removesuffix(suffix)[:300]) for form in _SPELLINGS)
    match = next(filter(None, matches), None)
    if match is None or len(spelling) > 300 or spelling == "_":
        return None
    found = match.groupdict()
    parts, states = [found.get("birth") or "", found.get("survival") or ""], found.get("states")
    counts = [{int(digit) for digit in part if digit.isdigit()} for part in parts]
    if (most := max(counts[0] | counts[1], default=0)) > _NEIGHBOURS[suffix]:
        cause = f"counts {most} neighbours, but a cell has {_NEIGHBOURS[suffix]}"
        raise LifeError(f"the rule {quoted(text)} {cause}")
    has_letters = not all(part.isdigit() for part in parts if part)
    if not (has_letters or suffix or states):
        return LifeLike(*counts)
    if has_letters and suffix:
        raise LifeError(
            f"the rule {quoted(text)} has Hensel's letters, which need eight neighbours"
        )
    return _on_the_square(
        parts, suffix.upper(), checked_states(int(states)) if states else None, text
    )


def checked_states(states: int) -> int:
    if not 2 <= states <= MAX_STATES:
        raise LifeError(f"a rule has from 2 to {MAX_STATES} states, not {states}")
    return states


def _on_the_square(parts: list[str], suffix: str, states: int | None, text: str) -> Rule:
    from sparselife.model.rules import tables
    from sparselife.model.rules.notations import hensel

    try:
        classes = [hensel.classes_in(part) for part in parts]
    except LifeError as error:
        raise error.prefixed(f"in the rule {quoted(text)}, ") from None
    birth, survival = map(hensel.written, classes)
    if not (suffix or states) and (birth + survival + "0").isdigit():
        return LifeLike(map(int, birth), map(int, survival))
    used = tables.square_of(
        {"H": tables.HEXAGONAL, "V": tables.VON_NEUMANN, "": tables.MOORE}[suffix]
    )
    table = tables.table_of(lambda i: hensel.class_of(i & used) in classes[bool(i & CENTRE)])
    name = f"{survival}/{birth}/{states}" if states else f"B{birth}/S{survival}"
    return SquareRule(name + suffix, table, states or 2)
