"""The last unsaved drawing, kept between runs for `load last`.

The file is macrocell: the board as it was left and then, if it had been run on, a second
macrocell text with the board as it was drawn. Last comes the rule's file, if it has one.
"""

from itertools import chain

from sparselife.errors import LifeError
from sparselife.formats import macrocell
from sparselife.formats.decoding import read_text
from sparselife.formats.reading import read_pattern
from sparselife.model.board import Board
from sparselife.model.pattern_file import PatternFile
from sparselife.support import paths

_START = "\n[M2]"
_NAME = "last.mc"


def recall() -> tuple[PatternFile, PatternFile | None]:
    """As it was left, and as it was drawn if that differs."""
    try:
        with open(paths.state_file(_NAME), "rb") as stream:
            boards, *rule = read_text(stream).partition("\n@RULE")
    except FileNotFoundError:
        raise LifeError("no unsaved drawing has been kept yet") from None
    left, start, drawn = boards.partition(_START)
    first = read_pattern("".join([left, *rule]))
    return first, read_pattern("".join([start, drawn, *rule])) if start else None


class Keeper:
    def __init__(self) -> None:
        self._kept: tuple[Board, ...] = ()

    def keep(self, drawing: tuple[Board, ...]) -> bool:
        """Says whether there was anything new to keep."""
        if not drawing or drawing == self._kept:
            return False
        path = paths.state_file(_NAME)
        paths.make_folder_for(path)
        lines = chain.from_iterable(macrocell.write(board.as_pattern()) for board in drawing)
        paths.write_atomically(path, map(str.encode, chain(lines, [drawing[0].rule.source])))
        self._kept = drawing
        return True
