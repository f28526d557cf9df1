"""What can lie over the board and take the keys: a command line, a page of text, or the menu."""

from dataclasses import dataclass, field
from os.path import commonprefix

from sparselife.commands.language.hints import complete
from sparselife.commands.language.table import Hint
from sparselife.ui.viewport.menu import Menu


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
