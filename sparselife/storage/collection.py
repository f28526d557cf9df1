"""The user's own patterns, on SPARSELIFE_PATH: by file name, title and author."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import LifeError, Notice
from sparselife.storage import autosave, library, rule_files
from sparselife.storage.index import Head, files_in
from sparselife.storage.library import key
from sparselife.support import paths
from sparselife.support.text import quoted, strip_controls

_MOST_LISTED = 5


class OwnPattern(NamedTuple):
    name: str  # that loads it
    place: str  # a folder or an archive
    path: str  # within that
    size: int  # of the file, in bytes
    head: Head
    keys: str  # of the file's name, its title and its author, between bars

    @property
    def description(self) -> str:
        title = "" if self.head.title.lower() in self.path.lower() else self.head.title
        return ". ".join(filter(None, (title, self.head.author, self.head.description)))


class Collection(NamedTuple):
    patterns: list[OwnPattern]
    faults: list[Notice]  # of places that could not be read


def last_seen() -> Collection:
    """As it was when it was first asked for, or last asked for `afresh`."""
    return _collection(tuple(rule_files.own_places()))


def afresh() -> Collection:
    _collection.cache_clear()
    return last_seen()


def group_of(place: str) -> str:
    return strip_controls(os.path.basename(os.path.abspath(place)))


def search(words: str) -> list[OwnPattern]:
    """Those that have every word in their file's name, their title or their author."""
    found = last_seen().patterns
    for word in map(key, words.split()):
        found = [each for each in found if word in each.keys]
    return found


def find(name: str) -> OwnPattern | None:
    """By the name of its file; or else by its title, or its author, if that leaves only one."""
    # The file may be newer than our list.
    return _by_file(name, last_seen()) or _by_file(name, afresh()) or _by_words(name)


def _by_file(name: str, collection: Collection) -> OwnPattern | None:
    """An exact name wins over one that differs in its case, spaces or dashes."""
    patterns, stem = collection.patterns, paths.stem(name)
    listed = [each for each in patterns if each.name == name]
    if exact := listed or [each for each in patterns if os.path.basename(each.path) == name]:
        return exact[0]
    if found := _with_stem(name, patterns):
        return found
    if os.path.basename(name) != name or not (found := _with_stem(stem, patterns)):
        return None
    if found.path.lower().endswith(name.removeprefix(stem).lower()):
        return found
    # The extension may be of another format of the pattern than the one that is listed.
    return found._replace(path=f"{found.path.rpartition('/')[0]}/{name}".removeprefix("/"))


def _with_stem(stem: str, patterns: list[OwnPattern]) -> OwnPattern | None:
    start = key(stem) + "|"
    alike = {paths.stem(each.path): each for each in patterns[::-1] if each.keys.startswith(start)}
    return alike.get(stem) or _only(stem, list(alike.values())[::-1])


def _by_words(name: str) -> OwnPattern | None:
    candidates = search(name) if key(name) else []
    author = re.compile(rf"(?i)\b{re.escape(name)}\b")
    found = [each for each in candidates if key(each.head.title) == key(name)]
    found = found or [each for each in candidates if author.search(each.head.author)]
    return _only(name, found)


def _only(name: str, found: list[OwnPattern]) -> OwnPattern | None:
    if found[1:]:
        names = ", ".join(each.name for each in found[:_MOST_LISTED])
        more = ", ..." * (len(found) > _MOST_LISTED)
        raise LifeError(f"{quoted(name)} could be any of {len(found):,} patterns: {names}{more}")
    return found[0] if found else None


@lru_cache(1)
def _collection(places: tuple[str, ...]) -> Collection:
    patterns, faults = list[OwnPattern](), []
    taken = {*map(key, library.names()), *map(key, library.ALIASES)}
    seen = set(autosave.NAMES)
    for place in dict.fromkeys(places):
        try:
            with paths.error_context(place):
                patterns += _patterns_in(place, taken, seen)
        except LifeError as error:
            faults.append(Notice(f"{rule_files.VARIABLE}: {error.cause}"))
    return Collection(patterns, faults)


def _patterns_in(place: str, taken: set[str], seen: set[str]) -> Iterator[OwnPattern]:
    """One whose key is `taken`, or whose name was `seen`, is named with its place in front."""
    for file, head in files_in(place):
        name = paths.stem(file.path)
        keys = key(f"{name}|{head.title}|{head.author}")
        if name in seen or keys.partition("|")[0] in taken:
            name = f"{group_of(place)}/{file.path}"
        seen.add(name)
        yield OwnPattern(strip_controls(name), place, file.path, file.size, head, keys)
