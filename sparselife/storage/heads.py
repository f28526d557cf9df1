"""What the first lines of a pattern file say about it. The cells are not read, so this is quick."""

import re
import zlib
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.formats.decoding import text_of
from sparselife.model.rules import notations
from sparselife.model.rules.rule import LIFE
from sparselife.support.text import strip_controls

HEAD_BYTES = 4096
_LONGEST = 200  # characters of any one fact
_GZIP, _GZIP_WINDOW = b"\x1f\x8b", 16 + zlib.MAX_WBITS
_NOT_ASCII = bytes(range(128, 256))

_TITLE = re.compile(r"(?im)^ *(?:#N +|(?:!|#[CD]) *Name: *)(\S.*)")
_AUTHOR = re.compile(r"(?im)^ *(?:#O +|(?:!|#[CD]) *Author: *)(\S.*)")
# A sentence; not an address, a file's name, or a field.
_DESCRIPTION = re.compile(r"(?im)^ *(?:#[CD] |!) *(?!name:|author:|rule:|sparselife )(\S+ +\S.*)")
_RULE = re.compile(r"(?im)^ *(?:x *=.*?\brule *= *|#R(?:ULE)? +|! *Rule: *)([^\s:]+)")


class Head(NamedTuple):
    title: str = ""
    author: str = ""
    description: str = ""
    rule: str = LIFE.name


def read_head(data: bytes) -> Head:
    """From the first `HEAD_BYTES` of a file. Of a broken one, nothing is known."""
    try:
        if data.startswith(_GZIP):
            data = zlib.decompressobj(_GZIP_WINDOW).decompress(data, HEAD_BYTES)
        text = text_of(data.rstrip(_NOT_ASCII))  # the cut may have split a character
    except (LifeError, zlib.error):
        return Head()
    matches = (pattern.search(text) for pattern in (_TITLE, _AUTHOR, _DESCRIPTION, _RULE))
    title, author, description, rule = (
        strip_controls(match[1][:_LONGEST]).strip() if match else "" for match in matches
    )
    return Head(title, author, description, _as_golly_writes(rule or LIFE.name))


@lru_cache(256)
def _as_golly_writes(rule: str) -> str:
    try:
        return str(notations.parse(rule))
    except LifeError:
        return rule
