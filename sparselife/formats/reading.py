"""Tells the formats apart by content. A file's name counts for nothing."""

import re

from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.formats import rle, stated_rules, wrappers
from sparselife.formats.decoding import position, text_of, tidy
from sparselife.formats.facts import NO_OPTIONS, FileFacts, ReadOptions
from sparselife.formats.lines import EXACT_NOTE, numbered
from sparselife.formats.prose import is_content, is_prose, with_warning_of
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import quoted

_SIGNATURE = re.compile(
    r"^[ \t]*(?:(?P<macrocell>\[M2\])|#[ \t]*Life[ \t]*1\.0(?P<life>[56])|(?P<mcell>#MCell))",
    re.I | re.M,
)
_PICTURE = rb"\x89PNG|P[1-6]\s+[#0-9]"
_PLAIN_PICTURE = r"\s*P[1-3]\s+[#0-9]"


def read_data(data: bytes, options: ReadOptions = NO_OPTIONS) -> PatternFile:
    if re.match(_PICTURE, data):
        from sparselife.formats import pixels

        return pixels.read(data, FileFacts(options, stated_rules.statements(_comments(data))))
    text = text_of(data)
    if re.match(_PLAIN_PICTURE, text):  # which an editor has saved in its own way
        return read_data(text.strip().encode(errors="replace"), options)
    return read_pattern(text, options)


def _comments(picture: bytes) -> str:
    head = picture[:1000].decode("latin-1") if picture.startswith(b"P") else ""
    return "\n".join(line if line.startswith("#") else "" for line in head.split("\n"))


def read_pattern(text: str, options: ReadOptions = NO_OPTIONS) -> PatternFile:
    original = tidy(text)
    if "@RULE" in original:
        from sparselife.formats.rules.embedded import split_off

        original, options = split_off(original, options)
    text = wrappers.unwrap(original)
    facts = FileFacts(options, stated_rules.statements(text))
    facts.is_exact = EXACT_NOTE in text
    if pattern := _read(text, original, facts):
        if facts.live is None:
            return pattern
        unused = Notice(f"this is no grid of marks, so {quoted(facts.live)} as live was not used")
        return pattern._replace(warnings=(*pattern.warnings, unused))
    if not original.strip():
        raise LifeError("there is nothing in it; if it was downloaded, that may have failed")
    line = next((line for line in numbered(original) if is_content(line)), None)
    if line is None:
        raise LifeError("there are only comments in it, and no cells")
    if wrappers.is_web_page(original):
        raise line.error("this is a web page, not a pattern; download the raw file")
    raise line.error(f"{quoted(line.text.strip())} is not a pattern in any format that we know")


def _read(text: str, original: str, facts: FileFacts) -> PatternFile | None:
    # Whatever is around JSON is taken off here, since its own quotes and brackets must stay.
    bare = (
        re.sub(r"(?m)^[ \t]*(```\w*|//.*)$", "", original)
        if "`" in original or "//" in original
        else original
    )
    if re.match(r"\s*[\[{(]", bare) and not re.match(r"\s*\[(M2|code|quote)", bare, re.I):
        from sparselife.formats import json_forms

        if pattern := json_forms.read(bare, facts):
            return pattern
    header = rle.HEADER.search(text)
    if signature := _SIGNATURE.search(text, 0, header.start() if header else len(text)):
        return _read_signed(text, signature, facts)
    if header:
        return rle.read(text, header, facts)
    from sparselife.formats import headerless

    return headerless.read(text, facts)


def _read_signed(text: str, signature: re.Match[str], facts: FileFacts) -> PatternFile:
    """A format that names itself. Whatever stands above that line is a title."""
    from sparselife.formats import life105, life106, macrocell

    number, _ = position(text, signature.start())
    lines, skipped = list(numbered(text))[number:], []
    if any(is_content(line) and not is_prose(line) for line in lines):
        while not lines[-1].text or is_prose(lines[-1]):
            skipped.append(lines.pop())
    if signature["mcell"]:
        from sparselife.formats import mcell

        pattern = mcell.read(lines, facts)
    elif signature["macrocell"]:
        pattern = macrocell.read(lines, facts)
    else:
        pattern = (life105 if signature["life"] == "5" else life106).read(lines, facts)
    return with_warning_of(skipped[::-1], pattern)
