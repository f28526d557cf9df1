"""Life-like rules: the neighbour counts at which a cell is born, and at which it survives."""

import re
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.support.text import quoted, suggestion

NAMED = {
    "life": "B3/S23",
    "highlife": "B36/S23",
    "seeds": "B2/S",
    "day-and-night": "B3678/S34678",
    "life-without-death": "B3/S012345678",
    "maze": "B3/S12345",
    "mazectric": "B3/S1234",
    "replicator": "B1357/S1357",
    "2x2": "B36/S125",
    "34-life": "B34/S34",
    "diamoeba": "B35678/S5678",
    "morley": "B368/S245",
    "anneal": "B4678/S35678",
    "coral": "B3/S45678",
    "drylife": "B37/S23",
    "pedestrian-life": "B38/S23",
}

_SPELLINGS = (
    r"b(?P<birth>[0-8]*)[/_]?s(?P<survival>[0-8]*)",
    r"s(?P<survival>[0-8]*)[/_]?b(?P<birth>[0-8]*)",
    r"b(?P<birth>[0-8]+)(?P<survival>)",
    r"s(?P<survival>[0-8]+)(?P<birth>)",
    r"b(?P<birth>[0-8]*)/(?P<survival>[0-8]*)",
    r"s?(?P<survival>[0-8]*)/b?(?P<birth>[0-8]*)",
)

_UNSUPPORTED = (
    (r"r[0-9]+,.*|[0-9]+(,[0-9]+){4}", "a Larger than Life rule"),
    (r"[bs]?[0-9]*/[bs]?[0-9]*/[cg]?[0-9]+[hv]?|g[0-9]+/?b[0-9]*/?s[0-9]*", "a Generations rule"),
    (r"[bs0-9/]*[0-9/s]h", "a hexagonal rule"),
    (r"[bs0-9/]*[0-9/s]v", "a von Neumann rule"),
    (r"map.{20,}|[bs]?([0-8][-aceijknqrtwyz]*)+[/_]?[bs/]([0-8][-aceijknqrtwyz]*)*",
     "a non-totalistic rule"),
)  # fmt: skip


class Rule(NamedTuple):
    birth: frozenset[int]
    survival: frozenset[int]

    @staticmethod
    def parse(text: str) -> "Rule":
        """B3/S23, b3s23, S23/B3, 23/3 and Life are one rule."""
        spelling = "".join(text.lower().split())
        spelling = _BY_NAME.get(_name_key(spelling), spelling).lower()
        for form in _SPELLINGS:
            if match := re.fullmatch(form, spelling):
                if "0" in match["birth"]:
                    raise LifeError(f"{quoted(text)} is a B0 rule, which is not supported")
                return Rule(*(frozenset(map(int, match[part])) for part in Rule._fields))
        if grid := re.search(r":([tpkcs][0-9,].*)", spelling):
            raise LifeError(
                f"a grid is not part of the rule here; give {quoted(grid[1].upper())} as the size"
            )
        for form, kind in _UNSUPPORTED:
            if re.fullmatch(form, spelling[:200]):
                raise LifeError(f"{quoted(text)} is {kind}, which is not supported")
        if re.fullmatch(r"[bs0-9/]*9[bs0-9/]*", spelling[:200]):
            raise LifeError(f"the rule {quoted(text)} counts 9 neighbours, but a cell has 8")
        remedy = suggestion(text, NAMED, "; write a Life-like rule such as B36/S23")
        raise LifeError(f"{quoted(text)} is an unknown rule or an unsupported rule table{remedy}")

    def __str__(self) -> str:
        return "B{}/S{}".format(*("".join(map(str, sorted(counts))) for counts in self))


def _name_key(name: str) -> str:
    return re.sub(r"[-_']", "", name.replace("&", "and"))


_BY_NAME = {_name_key(name): rule for name, rule in NAMED.items()} | dict.fromkeys(
    ("conway", "conwayslife", "conwaysgameoflife"), NAMED["life"]
)

LIFE = Rule(frozenset({3}), frozenset({2, 3}))
