"""Words that could come next, for completion."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from sparselife.commands.table import COMMANDS, Hint
from sparselife.storage import autosave, library
from sparselife.support.text import strip_controls

_MOST_PATHS = 300
_LEAST_TO_SEARCH = 3  # characters


class Matched(NamedTuple):
    """A hint that fits what was typed, though its word starts otherwise."""

    word: str
    meaning: str


def commands(start: str) -> Iterator[Hint]:
    return ((name, command.summary) for name, command in sorted(COMMANDS.items()))


def paths(start: str) -> Iterator[Hint]:
    folder, stem = os.path.split(start)
    try:
        names = sorted(os.listdir(os.path.expanduser(folder) or "."))
    except (OSError, ValueError):
        return
    names = [name for name in names if name.lower().startswith(stem.lower())]
    for name in names[:_MOST_PATHS]:
        if name == strip_controls(name) and (stem or not name.startswith(".")):
            path = os.path.join(folder, name)
            yield (
                (path + "/", "folder")
                if os.path.isdir(os.path.expanduser(path))
                else (path, "file")
            )


def patterns(start: str) -> Iterator[Hint]:
    yield from ((entry.name, entry.description) for entry in library.entries())
    if start:
        yield from ((alias, f"another name for {name}") for alias, name in library.ALIASES.items())
    yield from ((name, "an unsaved drawing") for name in autosave.kept_names())
    yield from paths(start)
    yield from _own_patterns(start) if start else ()


def _own_patterns(start: str) -> Iterator[Hint]:
    from sparselife.storage import collection

    stem, patterns = start.lower(), collection.last_seen().patterns
    named = [each for each in patterns if each.name.lower().startswith(stem)]
    yield from ((each.name, each.description) for each in named[:_MOST_PATHS])
    if len(start) >= _LEAST_TO_SEARCH:
        found = collection.search(start)[:_MOST_PATHS]
        yield from (Matched(each.name, each.description) for each in found)


def rules(start: str) -> Iterator[Hint]:
    from sparselife.model.rules.named import NAMED

    return ((entry.name, entry.about) for entry in NAMED.values())


def colours(start: str) -> Iterator[Hint]:
    from PIL import ImageColor

    return ((name, "") for name in ImageColor.colormap)


def sizes(start: str) -> Iterator[Hint]:
    yield "inf", "no edges at all"
    yield "fit", "a torus that fills the terminal"
    yield "80x40", "the default torus"
