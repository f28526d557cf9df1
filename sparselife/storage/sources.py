"""What a user may name as a pattern: a file, a library name, RLE text, an apgcode, a soup."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sparselife.errors import LifeError, PatternError
from sparselife.errors.remedies import ListPatterns
from sparselife.formats import apgcode, rle
from sparselife.formats.decoding import read_text
from sparselife.formats.reading import read_pattern
from sparselife.model import noise
from sparselife.model.pattern_file import Notes, PatternFile
from sparselife.storage import autosave, library
from sparselife.support import paths
from sparselife.support.text import nearest, quoted, strip_controls

_RLE_TEXT = re.compile(r"[0-9bo.A$\s]*[$!][0-9bo.A$!\s]*|[^/\\]*[bo$][^/\\]*!", re.I)


class Found(NamedTuple):
    pattern: PatternFile
    label: str  # what to call it in a message
    path: Path | None = None
    is_kept_drawing: bool = False
    as_drawn: PatternFile | None = None  # if it is, and had been run on


def find(source: str, beside: Path | None = None) -> Found:
    """A file that is not in the working folder is looked for in `beside`."""
    if source == "-":
        if sys.stdin is None:
            raise LifeError("there is no standard input to read")
        with error_context("standard input"):
            return Found(read_pattern(read_text(sys.stdin.buffer)), "standard input")
    if "\n" not in source and (path := find_file(source, beside, ".rle")):
        return Found(read_file(path), strip_controls(path.name), path)
    if entry := library.find(source):
        return Found(entry.pattern, entry.name)
    if source.lower() == "last":
        with error_context("last"):
            pattern, as_drawn = autosave.recall()
        return Found(pattern, "the last unsaved drawing", None, True, as_drawn)
    if source[:5].lower() == "soup:":
        label = strip_controls(source)
        return Found(PatternFile(noise.soup(source[5:]), notes=Notes(label)), label)
    if code := apgcode.CODE.fullmatch(source):
        return Found(apgcode.read(code), source[:40])
    if "\n" in source or _RLE_TEXT.fullmatch(source[-500:]) or rle.HEADER.match(source):
        return Found(read_pattern(source), "the pattern")
    raise _not_found(source)


def find_file(name: str, beside: Path | None, extension: str) -> Path | None:
    """NAME or else NAME with the extension, whose letter case is ignored. Folders do not count."""
    path = paths.user_path(name)
    for base in [path, beside / path] if beside else [path]:
        stem, own = os.path.splitext(base)
        spellings = [own, own + extension, own + extension.upper(), own.lower(), own.upper()]
        for candidate in (stem + ending for ending in spellings):
            if os.path.exists(candidate) and not os.path.isdir(candidate):
                return Path(candidate)
    return None


def read_file(path: Path) -> PatternFile:
    with error_context(str(path)):
        return read_pattern(file_text(path))


def file_text(path: Path) -> str:
    with open(path, "rb") as stream:
        return read_text(stream)


@contextmanager
def error_context(name: str) -> Iterator[None]:
    """Put the file's name before any error."""
    try:
        yield
    except OSError as error:
        raise LifeError(f"cannot read {strip_controls(name)}: {error.strerror or error}") from None
    except LifeError as error:
        separator = "," if isinstance(error, PatternError) else ":"
        raise error.prefixed(f"{strip_controls(name)}{separator} ") from None


def _not_found(source: str) -> LifeError:
    path = paths.user_path(source)
    if source and os.path.isdir(path):
        return LifeError(f"{quoted(source, 80)} is a folder, not a pattern file")
    if re.search(r"[/\\]|\.[a-z]+$", source, re.I):
        nearby: list[str] = []
        with suppress(OSError):
            nearby = [strip_controls(name) for name in os.listdir(path.parent)]
        return LifeError(f"no file {quoted(source, 80)}", nearest(path.name, nearby))
    known = [*library.names(), *library.ALIASES]
    return LifeError(f"no pattern {quoted(source)}", nearest(source, known) or ListPatterns())
