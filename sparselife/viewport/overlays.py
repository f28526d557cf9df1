"""What can lie over the board and take the keys: the menu, a command line, a page of text."""

from dataclasses import dataclass, field
from os.path import commonprefix
from typing import NamedTuple

from sparselife.commands.completion import complete
from sparselife.commands.table import Hint
from sparselife.storage import library
from sparselife.storage.library import Entry
from sparselife.viewport.preview import NOISE, Preview

RANDOM, BLANK = "random board", "empty board..."
_PAGE = 10
_MOVES = {"up": -1, "down": 1, "pgup": -_PAGE, "pgdown": _PAGE, "btab": -1, "tab": 1}


class Item(NamedTuple):
    name: str
    group: str
    description: str
    entry: Entry | None = None


_NEW_BOARDS = (
    Item(RANDOM, "new", "Fill the world with noise, and see what comes of it."),
    Item(BLANK, "new", "Type a size, then draw your own pattern."),
)


@dataclass
class Menu:
    picks_stamp: bool
    is_welcome: bool = False  # opened because there was nothing to play
    query: str = ""
    index: int = 0
    items: list[Item] = field(init=False)
    _previewed: tuple[Item | None, Preview] | None = None

    def __post_init__(self) -> None:
        self._search("")

    def _search(self, query: str) -> None:
        new = [item for item in _NEW_BOARDS if query.lower() in f"{item.name} {item.description}"]
        self.items = [] if self.picks_stamp else new
        self.items += [Item(e.name, e.group, e.description, e) for e in library.search(query)]
        wanted, named = library.key(query), library.find(query or "glider")

        def fit(index: int) -> tuple[bool, ...]:
            item = self.items[index]
            name = library.key(item.name)
            return bool(named) and item.entry is named, name.startswith(wanted), wanted in name

        self.query, self.index = query, max(range(len(self.items)), key=fit, default=0)

    @property
    def chosen(self) -> Item | None:
        return self.items[self.index] if self.items else None

    @property
    def preview(self) -> Preview:
        item = self.chosen
        if self._previewed is None or self._previewed[0] is not item:
            pattern = item.entry.pattern if item and item.entry else None
            self._previewed = item, Preview(NOISE if item and item.name == RANDOM else pattern)
        return self._previewed[1]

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


@dataclass
class CommandLine:
    """For any commands; or, if `command` is set, for that one's argument alone."""

    label: str = ":"
    command: str = ""
    before: str = ""  # the cursor
    after: str = ""
    history: list[str] = field(default_factory=list)
    choice: int | None = None  # of the hints, while Tab goes through them
    _offered: tuple[int, list[Hint]] | None = None
    _recalled: int = 0

    @property
    def text(self) -> str:
        return self.before + self.after

    def hints(self) -> tuple[int, list[Hint]]:
        """Where the last word starts, and what could replace it."""
        if self._offered is None:
            start, hints = complete(self.command + self.before)
            self._offered = start - len(self.command), hints
        return self._offered

    def press(self, key: str) -> None:
        if key in ("tab", "btab"):
            self._complete(1 if key == "tab" else -1)
            return
        before, after = self.before, self.after
        if key in ("up", "down"):
            step = 1 if key == "up" else -1
            self._recalled = max(0, min(self._recalled + step, len(self.history)))
            before, after = self.history[-self._recalled] if self._recalled else "", ""
        self.before, self.after = {
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
            "home": ("", before + after),
            "ctrl-a": ("", before + after),
            "end": (before + after, ""),
            "ctrl-e": (before + after, ""),
            "backspace": (before[:-1], after),
            "delete": (before, after[1:]),
            "ctrl-u": ("", after),
            "ctrl-k": (before, ""),
            "ctrl-w": (before[: before.rstrip().rfind(" ") + 1], after),
        }.get(key, (before + key * (len(key) == 1), after))
        self._offered = self.choice = None

    def _complete(self, step: int) -> None:
        start, hints = self.hints()
        shared = commonprefix([word for word, _ in hints])  # noqa: RUF071 (words, not paths)
        if self.choice is None and len(shared) > len(self.before) - start:
            self.before, self._offered = self.before[:start] + shared, None
        elif hints:
            self.choice = (min(step, 0) if self.choice is None else self.choice + step) % len(hints)
            self.before = self.before[:start] + hints[self.choice][0]


@dataclass
class Page:
    """A command's output."""

    lines: list[str]
    top: int = 0

    def scroll(self, key: str, height: int) -> bool:
        """False if the key is not for scrolling."""
        moves = {"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -height, "pgdown": height}
        self.top = max(0, min(self.top + moves.get(key, 0), len(self.lines) - height))
        return key in moves


Overlay = Menu | CommandLine | Page
