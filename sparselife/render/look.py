"""How cells look: the colours of a rule's states, and the user's theme."""

import colorsys
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.model.rules import Colour, Rule, gradient
from sparselife.support.text import nearest, quoted

_BACKGROUND, _RED, _YELLOW = (48, 48, 48), (255, 0, 0), (255, 255, 0)
_DARKEST, _LIGHTEST = 70, 215  # brightness that shows on a black terminal, and on a white one


def colours_of(rule: Rule) -> list[Colour]:
    """Return the colour of each of the rule's states."""
    usual = _hues(rule.states) if rule.is_table else gradient(_RED, _YELLOW, rule.states)
    return list(({0: _BACKGROUND} | usual | rule.colours).values())


def _hues(states: int) -> dict[int, Colour]:
    """Return a hue for each state, a golden angle on from the last, so any few are far apart."""
    shares = (colorsys.hsv_to_rgb(state * 0.382, 0.8, 255) for state in range(states - 1))
    return {state: (int(r), int(g), int(b)) for state, (r, g, b) in enumerate(shares, 1)}


def brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def blended(colour: Colour, other: Colour, share: float) -> Colour:
    """Return the colour with this share of another."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(colour, other, strict=True))
    return red, green, blue


@lru_cache(1024)
def legible(colour: Colour) -> Colour:
    """Return the colour, adjusted to show on any background: a terminal's is not known."""
    level = brightness(colour)
    if level < _DARKEST:
        return blended(colour, (255, 255, 255), (_DARKEST - level) / (255 - level))
    return blended(colour, (0, 0, 0), 1 - _LIGHTEST / level) if level > _LIGHTEST else colour


def colour_named(text: str) -> Colour:
    """Return a colour from its name in CSS; the `#` may be left out."""
    from PIL import ImageColor

    for spelling in (text, "#" + text):
        with suppress(ValueError):
            red, green, blue, *alpha = ImageColor.getrgb(spelling.strip())
            if not alpha and max(red, green, blue) <= 255:
                return red, green, blue
    cause = f"{quoted(text)} is not a colour such as teal or #14919b"
    raise LifeError(cause, nearest(text, ImageColor.colormap, cutoff=0.75))


class Theme(Enum):
    PLAIN = "plain"
    AGE = "age"
    TRAILS = "trails"

    @property
    def next(self) -> "Theme":
        themes = list(Theme)
        return themes[(themes.index(self) + 1) % len(themes)]


class Graphics(Enum):
    """How the viewport draws the board."""

    AUTO = "auto"
    KITTY = "kitty"
    SIXEL = "sixel"
    TEXT = "text"


class Look(NamedTuple):
    theme: Theme = Theme.PLAIN
    colour: Colour | None = None  # the terminal's own
    mark: str = ""  # in place of our blocks and dots
    graphics: Graphics = Graphics.AUTO


def checked_mark(text: str) -> str:
    """Return the text if it can stand for a cell: it is one or two columns wide."""
    from wcwidth import wcwidth

    widths = list(map(wcwidth, text))
    if widths not in ([1], [2], [1, 1]) or not text.isprintable() or text.isspace():
        raise LifeError(f"{quoted(text)} is not one visible character, or a pair such as []")
    return text
