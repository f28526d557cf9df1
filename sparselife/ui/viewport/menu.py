"""The menu of patterns: the library's, and the user's own."""

from contextlib import suppress
from dataclasses import dataclass, field
from time import monotonic
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.formats.facts import NO_OPTIONS
from sparselife.model.pattern_file import PatternFile
from sparselife.storage import collection, library, sources
from sparselife.storage.collection import OwnPattern
from sparselife.storage.library import Entry
from sparselife.ui.viewport.preview import NOISE, Preview

RANDOM, BLANK = "random board", "empty board..."
_PAGE = 10
_MOVES = {"up": -1, "down": 1, "pgup": -_PAGE, "pgdown": _PAGE, "btab": -1, "tab": 1}
_PAUSE = 0.2  # seconds without a key, after which a file is read for its preview
_LARGEST_PREVIEWED = 30_000  # bytes


class Item(NamedTuple):
    name: str
    group: str
    description: str
    title: str = ""
    author: str = ""
    entry: Entry | None = None
    own: OwnPattern | None = None


_NEW_BOARDS = (
    Item(RANDOM, "new", "Fill the world with noise, and see what comes of it."),
    Item(BLANK, "new", "Type a size, then draw your own pattern."),
)


def _library_item(entry: Entry) -> Item:
    notes = entry.pattern.notes
    return Item(entry.name, entry.group, entry.description, notes.name, notes.author, entry)


def _own_items() -> dict[OwnPattern, Item]:
    patterns = collection.afresh().patterns
    groups = {place: collection.group_of(place) for place in {each.place for each in patterns}}
    return {
        own: Item(own.name, groups[own.place], about, title, author, own=own)
        for own in patterns
        for title, author, about, _ in [own.head]
    }


@dataclass
class Menu:
    picks_stamp: bool
    is_welcome: bool = False  # opened because there was nothing to play
    query: str = ""
    index: int = 0
    items: list[Item] = field(init=False)
    _own: dict[OwnPattern, Item] = field(default_factory=_own_items)
    _previewed: tuple[Item | None, Preview] | None = None
    _reads_at: float | None = None  # the time at which the chosen file is to be read

    def __post_init__(self) -> None:
        self._search("")

    def _search(self, query: str) -> None:
        new = [item for item in _NEW_BOARDS if query.lower() in f"{item.name} {item.description}"]
        self.items = [] if self.picks_stamp else new
        self.items += map(_library_item, library.search(query))
        self.items += [self._own[own] for own in collection.search(query) if own in self._own]
        wanted, named = library.key(query), library.find(query or "glider")

        def fit(index: int) -> tuple[bool, ...]:
            item = self.items[index]
            name = item.own.keys.partition("|")[0] if item.own else library.key(item.name)
            is_named = item.entry is named if named else name == wanted
            return is_named, name.startswith(wanted), wanted in name

        self.query, self.index = query, max(range(len(self.items)), key=fit, default=0)

    @property
    def chosen(self) -> Item | None:
        return self.items[self.index] if self.items else None

    @property
    def preview(self) -> Preview:
        item = self.chosen
        if self._previewed is None or self._previewed[0] != item:
            pattern = item.entry.pattern if item and item.entry else None
            self._previewed = item, Preview(NOISE if item and item.name == RANDOM else pattern)
            self._reads_at = monotonic() + _PAUSE if item and item.own else None
        return self._previewed[1]

    def tick(self) -> bool:
        """Says whether the preview has changed."""
        preview, item = self.preview, self.chosen
        if self._reads_at is None or monotonic() < self._reads_at or not (item and item.own):
            return preview.tick()
        self._previewed, self._reads_at = (item, Preview(_previewable(item.own))), None
        return True

    def press(self, key: str) -> None:
        if key in _MOVES:
            self.index = max(0, min(self.index + _MOVES[key], len(self.items) - 1))
        elif key in ("backspace", "ctrl-u"):
            self._search(self.query[:-1] if key == "backspace" else "")
        elif len(key) == 1 and (self.query or key != "/"):
            self._search(self.query + key)

    def listing(self, height: int) -> list[int | str]:
        """The lines in sight: a group's title, or an item's index."""
        lines: list[int | str] = []
        for index, item in enumerate(self.items):
            if index == 0 or item.group != self.items[index - 1].group:
                lines.append(item.group)
            lines.append(index)
        chosen = lines.index(self.index) if lines else 0
        # Whole pages, so that an item stays under the pointer that has just clicked it.
        return lines[chosen // max(1, height) * height :][:height]


def _previewable(own: OwnPattern) -> PatternFile | None:
    with suppress(LifeError):  # Enter will say what is wrong with it
        if own.size <= _LARGEST_PREVIEWED:
            return sources.read_own(own, NO_OPTIONS).pattern
    return None
