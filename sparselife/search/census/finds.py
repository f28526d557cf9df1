"""Which objects of a census are worth a searcher's look."""

import re
from collections.abc import Mapping

_GLIDER = "xq4_153"
_RARE = 100_000  # objects, among which it is at most one
_RAREST = 5  # that are shown for that alone


def kind_of(apgcode: str) -> str | None:
    """If it is a find, however common."""
    start = re.match("(x[pq]|yl)([0-9]+)_", apgcode)
    if not start or apgcode == _GLIDER or start[0] == "xp2_":
        return None
    return {"xp": "period {}", "xq": "ship, period {}", "yl": "grows"}[start[1]].format(start[2])


def finds(objects: Mapping[str, int]) -> dict[str, str]:
    """Apgcode to what is notable about it, rarest first; of equals, the largest."""
    codes = sorted(objects, key=lambda code: (objects[code], -len(code), code))
    total = sum(objects.values())
    rare = [code for code in codes if objects[code] * _RARE <= total and not kind_of(code)]
    shown = (code for code in codes if kind_of(code) or code in rare[:_RAREST])
    return {code: kind_of(code) or "rare" for code in shown}
