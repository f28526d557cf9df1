"""Numbered lines, and the comment lines that several formats share."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sparselife.errors import LifeError, PatternError
from sparselife.errors.remedies import Remedy
from sparselife.formats.decoding import position
from sparselife.model.geometry import Cell
from sparselife.model.pattern_file import Notes, PatternFile
from sparselife.model.rules.rule import LIFE
from sparselife.model.world import PLANE, Sizing
from sparselife.support import numerals

_PAIR = re.compile(r"([-+]?[0-9]+)[ \t,]+([-+]?[0-9]+)")
# Comments, which other programs ignore.
SIZING_NOTES = {
    Sizing.OPEN: "sparselife world: default",
    Sizing.HELD: "sparselife world: default torus",
}
EXACT_NOTE = "sparselife reading: exact"  # LifeHistory keeps its marks, and a small grid its size


class Line(NamedTuple):
    number: int
    text: str

    def error(
        self, cause: str, index: int | None = None, remedy: Remedy | None = None
    ) -> PatternError:
        """An error at an index, or else where the line's text begins."""
        if index is None:
            index = len(self.text) - len(self.text.lstrip())
        return PatternError(cause, self.number, index + 1, remedy)

    @contextmanager
    def error_context(self, index: int | None = None) -> Iterator[None]:
        """Give this line as the place of any error raised inside."""
        try:
            yield
        except PatternError:
            raise
        except LifeError as error:
            raise self.error(error.cause, index, error.remedy) from None


@contextmanager
def error_context_at(text: str, index: int) -> Iterator[None]:
    """As `Line.error_context`, for a place in a whole text."""
    number, column = position(text, index)
    with Line(number, "").error_context(column - 1):
        yield


def numbered(text: str) -> Iterator[Line]:
    for number, line in enumerate(io.StringIO(text), 1):
        yield Line(number, line.rstrip())


def pair(text: str) -> Cell | None:
    match = _PAIR.fullmatch(text.strip())
    return (numerals.position(match[1]), numerals.position(match[2])) if match else None


def split_tag(comment: str) -> tuple[str, str]:
    """`#C text` as its letter and its text. A `#` before a whole word has no letter."""
    match = re.match(r"\s*#([A-Za-z](?![A-Za-z])|[CDNO](?=[A-Z][a-z]))?(.*)", comment)
    assert match
    return match[1] or "", match[2].strip()


def rule_text(pattern: PatternFile) -> str:
    grid = pattern.world and pattern.world.grid
    return f"{pattern.rule or LIFE}:{grid}" if grid else str(pattern.rule or LIFE)


def note_lines(notes: Notes, name: str, author: str, comment: str) -> Iterable[str]:
    """The notes, each after its prefix."""
    labelled = [(name, notes.name), (author, notes.author)]
    lines = [prefix + text for prefix, text in labelled if text]
    return [line.rstrip() + "\n" for line in lines + [comment + text for text in notes.comments]]


def tagged_lines(pattern: PatternFile) -> Iterator[str]:
    """The comments of RLE and of macrocell."""
    yield from note_lines(pattern.notes, "#N ", "#O ", "#C ")
    if pattern.sizing in SIZING_NOTES:
        yield f"#C {SIZING_NOTES[pattern.sizing]}\n"
    rule, world = pattern.rule or LIFE, pattern.world or PLANE
    if rule.name.lower().endswith(("history", "super")) or world.as_in_golly(rule.range) != world:
        yield f"#C {EXACT_NOTE}\n"
