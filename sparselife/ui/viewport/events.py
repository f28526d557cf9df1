"""What passes between the viewport and its screen."""

from enum import Enum, auto
from typing import NamedTuple, Protocol

from sparselife.render.camera import Spot
from sparselife.ui.viewport.canvas import Canvas

Key = str  # a character, or a name: up, enter, esc, tab, backspace, ctrl-u, …


class Gesture(Enum):
    PRESS = auto()
    DRAG = auto()
    RELEASE = auto()
    HOVER = auto()
    WHEEL_UP = auto()
    WHEEL_DOWN = auto()


class Mouse(NamedTuple):
    gesture: Gesture
    spot: Spot
    is_right: bool = False


class Paste(NamedTuple):
    text: str


Event = Key | Mouse | Paste


class Screen(Protocol):
    unicode: bool
    colours: int  # how many it can show

    def size(self) -> tuple[int, int]:
        """Columns and rows."""

    def show(self, canvas: Canvas) -> None: ...

    def event(self, timeout: float) -> Event | None:
        """The next event, or None if none comes within these seconds."""

    def copy(self, text: str) -> None:
        """Estimate text to the system's clipboard."""
