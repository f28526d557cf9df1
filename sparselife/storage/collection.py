"""The user's own patterns, on SPARSELIFE_PATH: by file name, title and author."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.errors.notices import Notice
from sparselife.storage import library, search_path
from sparselife.storage.heads import Head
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
    return _collection(tuple(search_path.own_places()))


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
    stem = paths.stem(name)
    starts = key(name) + "|", key(stem) + "|"
    for each in collection.patterns:
        if each.name == name:
            return each
    for each in (each for each in collection.patterns if each.keys.startswith(starts)):
        if each.keys.startswith(starts[0]):
            return each
        # With an extension, it may be another format of the pattern than the one that is listed.
        if os.path.basename(name) == name:
            folder = each.path.rpartition("/")[0]
            same = each.path.lower().endswith(name.removeprefix(stem).lower())
            return each if same else each._replace(path=f"{folder}/{name}".removeprefix("/"))
    return None


def _by_words(name: str) -> OwnPattern | None:
    candidates = search(name) if key(name) else []
    author = re.compile(rf"(?i)\b{re.escape(name)}\b")
    found = [each for each in candidates if key(each.head.title) == key(name)]
    found = found or [each for each in candidates if author.search(each.head.author)]
    if found[1:]:
        names = ", ".join(each.name for each in found[:_MOST_LISTED])
        more = ", ..." * (len(found) > _MOST_LISTED)
        raise LifeError(f"{quoted(name)} could be any of {len(found):,} patterns: {names}{more}")
    return found[0] if found else None


@lru_cache(1)
def _collection(places: tuple[str, ...]) -> Collection:
    patterns, faults = list[OwnPattern](), []
    taken = {*map(key, library.names()), *map(key, library.ALIASES), "last"}
    for place in dict.fromkeys(places):
        try:
            with paths.error_context(place):
                patterns += _patterns_in(place, taken)
        except LifeError as error:
            faults.append(Notice(f"{search_path.VARIABLE}: {error.cause}"))
    return Collection(patterns, faults)


def _patterns_in(place: str, taken: set[str]) -> Iterator[OwnPattern]:
    """One whose plain name is `taken` gets a longer one, which starts with that of its place."""
    from sparselife.storage.shelves import files_in

    for file, head in files_in(place):
        name = paths.stem(file.path)
        keys = key(f"{name}|{head.title}|{head.author}")
        plain = keys.partition("|")[0]
        name = f"{group_of(place)}/{file.path}" if plain in taken else name
        taken.add(plain)
        yield OwnPattern(strip_controls(name), place, file.path, file.size, head, keys)
