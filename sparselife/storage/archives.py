"""Patterns in zip archives. Nothing is ever unpacked to disk."""

import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from sparselife.errors import LifeError
from sparselife.formats.decoding import read_bytes
from sparselife.support.text import nearest, quoted, strip_controls

_PATTERN_ENDINGS = (".rle", ".cells", ".lif", ".life", ".mc", ".mcl")
_OTHER_ENDINGS = (".txt", ".csv", ".json", ".pbm", ".pgm", ".png")  # which are often no patterns
_NOTICES = ("readme", "read-me", "read_me", "license", "licence", "copying")
_MAC = "__MACOSX"
_MOST_LISTED = 5


def read_member(archive: str | IO[bytes], name: str | None) -> tuple[str, bytes]:
    """Return the name and the contents of one file; with no name given, of the only pattern."""
    with opened(archive) as files:
        if {"[Content_Types].xml", "META-INF/manifest.xml"} & set(files.namelist()):
            raise LifeError("this is an Office document; save it as CSV or plain text")
        member = _only(members(files)) if name is None else _named(members(files), name)
        with files.open(member) as stream:
            return member, read_bytes(stream)


@contextmanager
def opened(archive: str | IO[bytes]) -> Iterator[zipfile.ZipFile]:
    with faults_in_words(), zipfile.ZipFile(archive) as files:
        yield files


@contextmanager
def faults_in_words() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise LifeError(
            f"this zip archive is packed in a way that we cannot read ({error})"
        ) from None
    except RuntimeError:
        raise LifeError("this zip archive needs a password; unpack it first") from None
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, OverflowError):
        raise LifeError("this zip archive is damaged or cut short") from None


def members(files: zipfile.ZipFile) -> list[str]:
    """Return the names of the files, without folders and without what macOS adds."""
    paths = ((name, name.replace("\\", "/").split("/")) for name in files.namelist())
    return [
        name for name, path in paths if path[-1] and not is_hidden(path[-1]) and _MAC not in path
    ]


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name == _MAC


def is_notice(path: str) -> bool:
    return os.path.basename(path).lower().startswith(_NOTICES)


def patterns_among(names: list[str]) -> list[str]:
    names = [name for name in names if not is_notice(name)]
    for endings in (_PATTERN_ENDINGS, _OTHER_ENDINGS):
        if found := [name for name in names if name.lower().removesuffix(".gz").endswith(endings)]:
            return found
    return names


def _only(names: list[str]) -> str:
    patterns = patterns_among(names)
    if not patterns:
        raise LifeError("this zip archive has no pattern in it")
    if patterns[1:]:
        cause = f"this zip archive has {len(patterns):,} patterns: {_listed(patterns)}"
        raise LifeError(f"{cause}; add /NAME to its name for one of them")
    return patterns[0]


def _named(names: list[str], wanted: str) -> str:
    """Return the one member that is meant. Its folder, extension and case may be left out."""
    key = wanted.lower()
    tails = {name: "/" + name.lower().replace("\\", "/") for name in names}
    for endings in ([""], [".rle"], _PATTERN_ENDINGS + _OTHER_ENDINGS):
        spellings = tuple(f"/{key}{ending}" for ending in endings)
        found = [wanted] if wanted in tails else [n for n in names if tails[n].endswith(spellings)]
        exact = [name for name in found if os.path.basename(name).startswith(wanted)]
        found = exact or found
        if found[1:]:
            raise LifeError(f"{quoted(wanted)} could be any of {_listed(found)}")
        if found:
            return found[0]
    known = (strip_controls(os.path.basename(name)) for name in names)
    raise LifeError(f"there is no {quoted(wanted)} in this zip archive", nearest(wanted, known))


def _listed(names: list[str]) -> str:
    shown = ", ".join(strip_controls(name[-60:]) for name in names[:_MOST_LISTED])
    return shown + ", ..." * (len(names) > _MOST_LISTED)
