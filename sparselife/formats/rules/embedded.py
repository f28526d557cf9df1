"""A pattern file may carry its own rule: a `.rule` file's text, after the pattern."""

import re

from sparselife.errors import LifeError
from sparselife.formats.facts import ReadOptions
from sparselife.formats.lines import numbered
from sparselife.formats.prose import is_content
from sparselife.formats.rules import sections
from sparselife.model.rules.rule import Rule
from sparselife.support.text import quoted

_START = re.compile(r"^[ \t]*@RULE[ \t]+(\S+)", re.M)


def split_off(text: str, options: ReadOptions) -> tuple[str, ReadOptions]:
    """The pattern alone, and options that know the rules which followed it."""
    starts = list(_START.finditer(text))
    if not starts:
        return text, options
    pattern, ends = text[: starts[0].start()], [*(each.start() for each in starts[1:]), len(text)]
    if not any(map(is_content, numbered(pattern))):
        raise LifeError(
            f"this is the rule {quoted(starts[0][1])}, not a pattern; give it as the rule"
        )

    def find_rule(name: str) -> Rule:
        for start, end in zip(starts, ends, strict=True):
            if start[1] == name and re.fullmatch(sections.NAME, name):
                lines_before = "\n" * text.count("\n", 0, start.start())  # for the errors' sake
                return sections.read(lines_before + text[start.start() : end], name)
        return options.find_rule(name)

    return pattern, options._replace(find_rule=find_rule)
