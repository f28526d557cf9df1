"""Tells the formats apart by content. A file's name counts for nothing."""

import re

from sparselife.errors import LifeError
from sparselife.formats import (
    headerless,
    life105,
    life106,
    macrocell,
    rle,
    wrappers,
)
from sparselife.formats.decoding import position, tidy
from sparselife.formats.lines import FileFacts, Line, numbered
from sparselife.formats.prose import is_content, is_prose, with_warning_of
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import quoted

_SIGNATURE = re.compile(
    r"^[ \t]*(?:(?P<macrocell>\[M2\])|#[ \t]*Life[ \t]*1\.0(?P<life>[56])|(?P<mcell>#MCell))",
    re.I | re.M,
)


def read_pattern(text: str) -> PatternFile:
    original = tidy(text)
    text = wrappers.unwrap(original)
    header = rle.HEADER.search(text)
    if signature := _SIGNATURE.search(text, 0, header.start() if header else len(text)):
        return _read_signed(text, signature)
    if header:
        return rle.read(text, header)
    if pattern := headerless.read(text):
        return pattern
    if not original.strip():
        raise LifeError("there is nothing in it; if it was downloaded, that may have failed")
    line = next((line for line in numbered(original) if is_content(line)), None)
    if line is None:
        raise LifeError("there are only comments in it, and no cells")
    if wrappers.is_web_page(original):
        raise line.error("this is a web page, not a pattern; download the raw file")
    raise line.error(f"{quoted(line.text.strip())} is not a pattern in any format that we know")


def _read_signed(text: str, signature: re.Match[str]) -> PatternFile:
    """A format that names itself. Whatever stands above that line is a title."""
    number, _ = position(text, signature.start())
    if signature["mcell"]:
        raise Line(number, "").error("this is an MCell file; Golly can save it as RLE")
    lines, skipped = list(numbered(text))[number:], []
    if any(is_content(line) and not is_prose(line) for line in lines):
        while not lines[-1].text or is_prose(lines[-1]):
            skipped.append(lines.pop())
    if signature["macrocell"]:
        pattern = macrocell.read(lines)
    else:
        pattern = (
            life105.read(lines) if signature["life"] == "5" else life106.read(lines, FileFacts())
        )
    return with_warning_of(skipped[::-1], pattern)
