"""Rules that a file states outside its format's own field, each on a line of its own."""

import re
from collections.abc import Iterator
from itertools import islice

from sparselife.formats.decoding import position

LITERAL = r"(?:B[0-8][-0-8a-z]{0,99}/?S[-0-8a-z]{0,99}|S[0-8]{1,9}/B[0-8]{1,9})(?:[/:][^\s)]+)?"

_START = r"(?im)^[^\w\n]{0,20}(?:[CD][^\w\n]{1,9})?"  # of a comment, or of none
_RULE = (
    rf"{_START}(?:(?P<alone>{LITERAL})[^\w\n]*$"
    r"|(?<=#)r +(?P<tagged>[bs][0-8]\S*|[0-8]*/\S*)"
    r"|rule[-_ ]?(?:s|set|string)?\b[\"']?"
    r"(?:[^\S\n]*[:=](?P<named>.{1,9999}?)| +(?P<word>(?=\S*[0-9/])\S+|\S*life))[^\S\n]*$)"
)
_COUNTS = r"(?:{})\w*[^\w\n]{{1,9}}([0-8][0-8, ]{{0,30}})[^\w\n]*$"
_MOST_TRIED = 5


def statements(text: str) -> Iterator[tuple[int, str]]:
    """The number and the rule of each line such as `!Rule: B36/S23`, `#r 23/36` or `B36/S23`."""
    if not text:
        return
    for match in islice(re.finditer(_RULE, text), _MOST_TRIED):
        line, _ = position(text, match.start())
        if spelling := next(filter(None, match.groups())).strip().strip("\"',;. "):
            yield line, spelling
            if within := re.search(rf"(?i)\b{LITERAL}", spelling):  # as in "HighLife (B36/S23)"
                yield line, within[0]
    birth = re.search(_START + _COUNTS.format("birth|born"), text)
    if birth and (survival := re.search(_START + _COUNTS.format("surviv"), text)):
        yield position(text, birth.start())[0], from_counts(birth[1], survival[1])


def from_counts(birth: str, survival: str) -> str:
    return "B{}/S{}".format(*(re.sub(r"\D", "", each) for each in (birth, survival)))
