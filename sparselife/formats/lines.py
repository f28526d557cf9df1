"""Numbered lines, and the facts that several formats keep in their comment lines."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sparselife.errors import LifeError, PatternError
from sparselife.errors.notices import Notice
from sparselife.errors.remedies import Remedy
from sparselife.formats.decoding import position
from sparselife.model.cells import Cells
from sparselife.model.geometry import Cell
from sparselife.model.pattern_file import Notes, PatternFile
from sparselife.model.rule import LIFE, Rule
from sparselife.model.world import PLANE, World
from sparselife.support import numerals
from sparselife.support.text import counted, strip_controls

_MARKED_RULE = re.compile(r"(.*?)-?(history|super)", re.I)
_RULE_IN_WORDS = re.compile(r"rule\s*[:=]\s*(.+)", re.I)
_PAIR = re.compile(r"([-+]?[0-9]+)[ \t,]+([-+]?[0-9]+)")
_KILLER_STATE = 6
_DEFAULT_WORLD_NOTE = "sparselife world: default"  # a comment, which other programs ignore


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
    return (numerals.integer(match[1]), numerals.integer(match[2])) if match else None


class FileFacts:
    """Gathered while a file is read."""

    def __init__(self, world: World | None = None) -> None:
        self.world = world
        self.rule: Rule | None = None
        self.has_marked_states = False  # LifeHistory and its kin: the odd states are alive
        self.corner: Cell | None = None
        self.generation = 0
        self.is_from_default_world = False
        self.name = self.author = ""
        self.comments: list[str] = []
        self.warnings: list[Notice] = []

    def warn(self, cause: str, remedy: Remedy | None = None) -> None:
        """Once, however often it is so."""
        if Notice(cause, remedy) not in self.warnings:
            self.warnings.append(Notice(cause, remedy))

    def set_rule(self, text: str) -> None:
        """A rule, perhaps with a grid after a colon."""
        rule, _, grid = (part.strip() for part in text.partition(":"))
        if marked := _MARKED_RULE.fullmatch(rule):
            rule, self.has_marked_states = marked[1], True
        self.rule = Rule.parse(rule) if rule else LIFE
        if grid:
            self.world = World.from_grid(grid)

    def set_generation(self, digits: str) -> None:
        self.generation = numerals.integer(digits.replace(",", ""))
        if self.generation < 0:
            raise LifeError("a generation cannot be negative")

    def note(self, tag: str, text: str) -> None:
        """A line `#N name`, `#O author` or any other."""
        text = strip_controls(text).strip()
        if tag == "C" and text == _DEFAULT_WORLD_NOTE:
            self.is_from_default_world = True
        elif tag in "Nn" and tag and not self.name:
            self.name = text
        elif tag in "Oo" and tag and not self.author:
            self.author = text
        else:
            self.comments.append(text)

    def see_state(self, state: int) -> None:
        if state == _KILLER_STATE:
            self.warn(
                "state 6 (F) kills its neighbours in Golly but not here, so results will differ"
            )

    def _take_rule_from_comments(self) -> None:
        for stated in filter(None, map(_RULE_IN_WORDS.fullmatch, self.comments)):
            try:
                self.set_rule(stated[1])
                return
            except LifeError as error:
                if " " not in stated[1]:  # or it is just a sentence that starts with that word
                    self.warn(f"the rule in a comment was not used: {error.cause}", error.remedy)

    def pattern(self, cells: Cells, is_positioned: bool) -> PatternFile:
        """As Golly does, drop what lies outside a grid that the file names."""
        if self.rule is None:
            self._take_rule_from_comments()
        if self.world and self.world != PLANE:
            x, y = self.world.middle
            inside = self.world.clipped(cells.shifted(x, y)).shifted(-x, -y)
            if lost := cells.population - inside.population:
                self.warn(f"dropped {counted(lost, 'cell')} outside the {self.world}")
            cells, is_positioned = inside, True
        notes = Notes(self.name, self.author, tuple(self.comments))
        pattern = PatternFile(cells, self.rule, self.world, is_positioned, self.generation, notes)
        return pattern._replace(
            warnings=tuple(self.warnings), is_from_default_world=self.is_from_default_world
        )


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
    if pattern.is_from_default_world:
        yield f"#C {_DEFAULT_WORLD_NOTE}\n"
