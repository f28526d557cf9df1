"""How the user likes live cells to look in the viewport."""

from enum import Enum
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.model.rules.rule import Colour
from sparselife.support.text import quoted


class Theme(Enum):
    PLAIN = "plain"
    AGE = "age"
    TRAILS = "trails"

    @property
    def next(self) -> "Theme":
        themes = list(Theme)
        return themes[(themes.index(self) + 1) % len(themes)]


class Look(NamedTuple):
    theme: Theme = Theme.PLAIN
    colour: Colour | None = None  # the terminal's own
    mark: str = ""  # in place of our blocks and dots


def checked_mark(text: str) -> str:
    """A cell is two columns wide, so a mark is one or two."""
    from wcwidth import wcwidth

    widths = list(map(wcwidth, text))
    if widths not in ([1], [2], [1, 1]) or not text.isprintable() or text.isspace():
        raise LifeError(f"{quoted(text)} is not one visible character, or a pair such as []")
    return text
