"""Text to rule. Each family of notations has a module, which is imported only when needed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sparselife.errors import LifeError, UnknownRule
from sparselife.model.rules import LIFE, MapRule, Rule
from sparselife.support.text import quoted

_LONGEST = 1 << 20  # characters; a range of 500 can spell out each of its million neighbours

_UNSUPPORTED = (
    (r"jvn29|nobili32|hutton32", "one of von Neumann's rules of 29 states or more"),
    (r"[bs/_0-9]*[0-9][-omp][-omp0-9bs/_]*h", "a hexagonal rule with letters"),
    (r"[bs/0-9xyz]*[/0-9sxyz]l[evio]?", "a triangular rule"),
)


def parse(text: str) -> Rule:
    """Return the rule that a text names or spells, such as highlife or B36/S23.

    Raises `UnknownRule` for a text that is in no notation, and may be the name of a table.
    """
    if text == LIFE.name:
        return LIFE
    from sparselife.model.rules.named import notation_of
    from sparselife.model.rules.notations import square

    spelling = notation_of(text) or "".join(text[:_LONGEST].split())
    lower = spelling.lower()
    if grid := re.search(r":([tpkcs][0-9,].*)", lower):
        raise LifeError(
            f"a grid is not part of the rule here; give {quoted(grid[1].upper())} as the size"
        )
    for form, kind in _UNSUPPORTED:
        if re.fullmatch(form, lower[:200]):
            raise LifeError(f"{quoted(text)} is {kind}, which is not supported")
    if table := _built_in(spelling):
        return table
    if re.match(r"map.{6}|w[0-9]+$", lower):
        rule = square.parse_map(spelling)
    elif re.match(r"(g[0-9]+)?r[0-9]+[,b]|[0-9]+,", lower):
        from sparselife.model.rules.notations import larger_than_life

        with _naming(text):
            rule = larger_than_life.parse(spelling.upper())
    else:
        rule = square.parse_counts(lower, text)
    if rule is None:
        raise UnknownRule(f"{quoted(text)} is an unknown rule")
    if rule.next_state(0, 0):
        from sparselife.model.rules.b0 import emulated

        with _naming(text):
            return emulated(rule)
    return rule


@contextmanager
def _naming(text: str) -> Iterator[None]:
    try:
        yield
    except LifeError as error:
        raise error.prefixed(f"in the rule {quoted(text)}, ") from None


def _built_in(spelling: str) -> Rule | None:
    history = re.fullmatch(r"(?i)(.{0,300}?)-?history", spelling[:310])
    if not history and spelling != "WireWorld":
        return None
    from sparselife.model.rules import trees

    if not history:
        return trees.WireWorld()
    with suppress(UnknownRule):
        base = parse(history[1] or LIFE.name)
        if isinstance(base, MapRule) and base.states == 2 and not base.has_b0:
            return trees.History(base)
        raise LifeError(
            f"{quoted(spelling)} is not supported: History needs two states, range 1 and no B0"
        )
    return None
