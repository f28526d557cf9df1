"""A screenful of styled characters."""

import re
from enum import IntEnum, auto

from wcwidth import wcwidth

from sparselife.support.text import strip_controls


class Style(IntEnum):
    PLAIN = auto()
    FAINT = auto()
    STRONG = auto()
    INVERSE = auto()
    ACCENT = auto()
    ERROR = auto()
    CURSOR = auto()
    NEWBORN = auto()
    YOUNG = auto()
    TRAIL = auto()


_SECOND_HALF = "\0"  # of a double-width character
_RUN = re.compile(rb"(.)\1*", re.S)


class Canvas:
    """Whatever is drawn beyond its edges is left out."""

    def __init__(self, columns: int, rows: int, unicode: bool) -> None:
        self.columns, self.rows, self.unicode = columns, rows, unicode
        self._characters = [[" "] * columns for _ in range(rows)]
        self._styles = [bytearray([Style.PLAIN]) * columns for _ in range(rows)]

    def put(self, column: int, row: int, glyphs: str, style: Style = Style.PLAIN) -> None:
        """Characters that are each one column wide."""
        start, end = max(column, 0), min(column + len(glyphs), self.columns)
        if 0 <= row < self.rows and start < end:
            self._characters[row][start:end] = glyphs[start - column : end - column]
            self._styles[row][start:end] = bytes([style]) * (end - start)

    def write(self, column: int, row: int, text: str, style: Style = Style.PLAIN) -> int:
        """Any text at all. Returns the column after it."""
        glyphs = self.glyphs(text[: 2 * self.columns])
        room = max(0, self.columns - column)
        if glyphs[room : room + 1] == _SECOND_HALF:
            glyphs = glyphs[: room - 1]
        self.put(column, row, glyphs, style)
        return column + len(glyphs)

    def glyphs(self, text: str) -> str:
        """The text with one character for each column that it takes."""
        text = strip_controls(text)
        if text.isascii() or not self.unicode:
            return text.encode("ascii", "replace").decode()
        return "".join((each + _SECOND_HALF)[: max(wcwidth(each), 0)] for each in text)

    def restyle(self, column: int, row: int, length: int, style: Style) -> None:
        if 0 <= row < self.rows and column >= 0:
            self.put(column, row, "".join(self._characters[row][column : column + length]), style)

    def clear_row(self, row: int, style: Style = Style.PLAIN) -> None:
        self.put(0, row, " " * self.columns, style)

    def runs(self, row: int) -> list[tuple[int, str]]:
        """A row as stretches of one style."""
        text = "".join(self._characters[row])
        return [
            (run[0][0], text[run.start() : run.end()].replace(_SECOND_HALF, ""))
            for run in _RUN.finditer(self._styles[row])
        ]

    def lines(self) -> list[str]:
        return ["".join(row).replace(_SECOND_HALF, "").rstrip() for row in self._characters]
