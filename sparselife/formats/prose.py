"""Telling a pattern's lines from the words that people put around them."""

import re

from sparselife.errors.notices import SkippedText
from sparselife.formats.lines import Line
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import counted, quoted

_OWN_SYMBOLS = re.compile(r"[-0-9boOBAxX._…*$,;+#|()\[\]\"']+")
_DIVIDER_OR_HEADING = re.compile(r'[-=_~]{2,}|"?x"?[,;]?"?y"?', re.I)
_ROW_WITH_A_LABEL = re.compile(r"\s*(?=\S*\.)(?=\S*[O*])[.O*]{3,}\s")


def is_content(line: Line) -> bool:
    """Neither empty nor a comment."""
    return line.text.lstrip()[:1] not in ("", "#", "!")


def is_prose(line: Line) -> bool:
    """Much of it is letters that no format has a use for, so it is not a row with a slip in it."""
    if _ROW_WITH_A_LABEL.match(line.text[:200]):
        return False
    text = "".join(line.text[:200].partition("!")[0].split()) if is_content(line) else ""
    foreign = len(_OWN_SYMBOLS.sub("", text))
    return foreign >= max(2, len(text) / 3) or bool(_DIVIDER_OR_HEADING.fullmatch(text))


def with_warning_of(skipped: list[Line], pattern: PatternFile) -> PatternFile:
    lines = [line for line in skipped if line.text]
    if not lines:
        return pattern
    first = f"line {lines[0].number}, {quoted(lines[0].text.strip())}"
    more = f", and {counted(len(lines) - 1, 'more line')}" if lines[1:] else ""
    warning = SkippedText(f"skipped what is not part of the pattern: {first}{more}")
    return pattern._replace(warnings=(*pattern.warnings, warning))
