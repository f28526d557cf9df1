"""Rules that a file states outside its format's own field: in a comment, a title, a JSON key."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ENDS = 1 << 16  # characters at either end of a file, where people write such things
_LITERAL = r"\b(?:B[0-8][-0-8a-z]*/?S[-0-8a-z]*|S[0-8]+/B[0-8]+)(?:[/:]\S+)?"
_WORDED = (
    r"\W*(?:[CDN]\b\W*)?(?:(?:the|life|game) +)?rule[-_ ]?(?:s|set|string)?\b"
    r"[\"']? *(?P<sign>[:=]|is\b)? *(?P<rule>\S.*)"
)
_TAGGED = r"\s*#r *(?P<rule>[bs][0-8]\S*|[0-8]*/\S*)"
_ALONE = rf"\W*(?:[CDN] +)?(?P<rule>{_LITERAL})\W*"
_COUNTS = r"(?m)^\W*(?:[CDN] +)?(?:{})\w*\W+([0-8][0-8, ]*)\W*$"


class Statement(NamedTuple):
    line: int
    spellings: tuple[str, ...]  # to try in turn
    is_mention: bool = False  # in a sentence, which may be about something else


def statements(text: str) -> Iterator[Statement]:
    head = text[:_ENDS]
    if len(text) > 2 * _ENDS:
        text = head + "\n" * text.count("\n", _ENDS, -_ENDS) + text[-_ENDS:]
    for number, line in enumerate(text.split("\n"), 1):
        if "/" in line or "rule" in (lower := line.lower()) or "#r" in lower or "s2" in lower:
            yield from _in_line(number, line[:300].rstrip())
    if "urviv" in head.lower():
        birth, survival = (
            re.search(_COUNTS.format(w), head, re.I) for w in ("birth|born", "surviv")
        )
        if birth and survival:
            rule = re.sub("[, ]", "", f"B{birth[1]}/S{survival[1]}")
            yield Statement(head.count("\n", 0, birth.end()) + 1, (rule,))


def _in_line(number: int, line: str) -> Iterator[Statement]:
    literals = [each.rstrip(".,;)\"'") for each in re.findall(_LITERAL, line, re.I)]
    worded = re.fullmatch(_WORDED, line, re.I)
    whole = worded["rule"].strip("\"',;. ") if worded else ""
    if match := re.fullmatch(_TAGGED, line, re.I) or re.fullmatch(_ALONE, line, re.I):
        yield Statement(number, (match["rule"],))
    elif worded and whole and (worded["sign"] or " " not in whole):
        yield Statement(number, (whole, *literals[:1]))
    elif literals:
        yield Statement(number, (literals[0],), is_mention=True)
