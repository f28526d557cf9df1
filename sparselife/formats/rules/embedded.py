"""A pattern file may carry its own rule: the text of a `.rule` file.

In RLE it stands as it is, after the pattern or before it. In other formats, it is in comments.
"""

import re

from sparselife.errors import LifeError
from sparselife.formats.facts import ReadOptions
from sparselife.formats.lines import numbered
from sparselife.formats.rules import sections
from sparselife.model.rules.rule import Rule
from sparselife.support.text import quoted

_START = re.compile(r"^[ \t]*@RULE[ \t]+(\S+)", re.M)
_COMMENTED = re.compile(r"^[#!]@(?: |$)", re.M)
_BODY = re.compile(r"^[ \t]*@(TABLE|TREE)", re.M)
_PATTERN = re.compile(r"^[ \t]*(#CXRLE|#[NO] |x ?= ?[0-9]+, ?y|\[M2\]|\[code\])", re.M)


def commented(rule: Rule, mark: str) -> str:
    return "".join(f"{mark}@ {line}\n" for line in rule.source.split("\n")[:-1])


def split_off(text: str, options: ReadOptions) -> tuple[str, list[str], ReadOptions]:
    """The pattern alone, the names of the rules that came with it, and options that know them."""
    if hidden := re.search(r"(?m)^[#!]@ @RULE ", text):
        text = text[: hidden.start()] + _COMMENTED.sub("", text[hidden.start() :])
    starts = list(_START.finditer(text))
    if not starts:
        return text, [], options
    pattern, end = text[: starts[0].start()], len(text)
    if not any(line.is_content for line in numbered(pattern)) and not hidden:
        body = _BODY.search(text, starts[-1].end())
        if not (below := body and _PATTERN.search(text, body.end())):
            name = quoted(starts[0][1])
            raise LifeError(f"this is the rule {name}, not a pattern; give it as the rule")
        end = below.start()
        pattern += "\n" * text.count("\n", len(pattern), end) + text[end:]
    ends = [*(each.start() for each in starts[1:]), end]

    def find_rule(name: str) -> Rule:
        for start, end in zip(starts, ends, strict=True):
            if start[1] == name and re.fullmatch(sections.NAME, name):
                lines_before = "\n" * text.count("\n", 0, start.start())  # for the errors' sake
                own = lines_before + text[start.start() : end]
                if sections.gives_rule(own):
                    return sections.read(own, name)
                return sections.recoloured(options.find_rule(name), own)
        return options.find_rule(name)

    return pattern, [start[1] for start in starts], options._replace(find_rule=find_rule)
