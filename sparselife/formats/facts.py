"""All that is learnt while a file is read, besides its cells."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from sparselife.errors import LifeError, UnknownRule
from sparselife.errors.notices import Notice
from sparselife.errors.remedies import DidYouMean, KeepStates, Remedy, SupplyRuleFile
from sparselife.formats.lines import EXACT_NOTE, SIZING_NOTES
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box, Cell
from sparselife.model.pattern_file import Notes, PatternFile
from sparselife.model.rules import notations
from sparselife.model.rules.rule import LIFE, Rule
from sparselife.model.world import PLANE, Sizing, World
from sparselife.support import numerals
from sparselife.support.text import counted, quoted, strip_controls

if TYPE_CHECKING:
    from sparselife.formats.stated_rules import Statement

_MARKED_RULE = r"(?i)(.*?)-?(history|super)"
_KILLER_STATE = 6
_SIZINGS = {note: sizing for sizing, note in SIZING_NOTES.items()}


class ReadOptions(NamedTuple):
    """What the user has said that bears on how a file is read."""

    live: str | None = None  # the live marks of a drawn grid
    rule: Rule | None = None  # for a file that names none
    keeps_marks: bool = False  # of LifeHistory, which is otherwise read as Life
    find_rule: Callable[[str], Rule] = notations.parse


NO_OPTIONS = ReadOptions()


class FileFacts:
    def __init__(
        self, options: ReadOptions = NO_OPTIONS, stated: "Iterable[Statement]" = ()
    ) -> None:
        self.options = options
        self.is_exact = False  # we wrote it, so Golly's ways of reading do not apply
        self.live = options.live  # until a reader has made use of it
        self.stated = list(stated)
        self.world: World | None = None
        self.frame: Box | None = None  # all that was drawn, the dead cells too
        self.has_lost_marks = False
        self.rule: Rule | None = None
        self.has_marked_states = False  # LifeHistory and its kin: the odd states are alive
        self.corner: Cell | None = None
        self.generation = 0
        self.sizing = Sizing.CHOSEN
        self.name = self.author = ""
        self.comments: list[str] = []
        self.warnings: list[Notice] = []

    @property
    def rule_for_cells(self) -> Rule:
        """The one that says which states there are."""
        return self.rule or self.options.rule or LIFE

    def warn(self, cause: str, remedy: Remedy | None = None) -> None:
        """Once, however often it is so."""
        if Notice(cause, remedy) not in self.warnings:
            self.warnings.append(Notice(cause, remedy))

    def set_rule(self, text: str) -> None:
        """A rule, perhaps with a grid after a colon."""
        rule, _, grid = (part.strip() for part in text.partition(":"))
        self.rule = self._without_marks(rule) or (self._found(rule) if rule else LIFE)
        if grid:
            self.world = World.from_grid(grid)
            if self.rule.range > 1:
                self._fit_grid_to_range(self.world, self.rule)

    def _fit_grid_to_range(self, world: World, rule: Rule) -> None:
        world.check_range(rule.range)
        if not self.is_exact and (wider := world.as_in_golly(rule.range)) != world:
            self.world = wider
            self.warn(
                f"as in Golly, a side is at least twice the rule's range: the world is {wider}"
            )

    def _without_marks(self, name: str) -> Rule | None:
        """Life, for LifeHistory, unless its marks are wanted and can be kept."""
        marked, chosen = re.fullmatch(_MARKED_RULE, name[:400]), self.options.rule
        try:
            base = marked and notations.parse(marked[1] or LIFE.name)
        except LifeError:
            return None
        if not base or base.states > 2:
            return None
        if (
            self.is_exact
            or self.options.keeps_marks
            or (chosen and chosen.name.endswith("History"))
        ):
            with suppress(UnknownRule):
                return self._found(name)
            self.warn(f"{quoted(name)} is not supported, so it was read as {base}")
        self.has_marked_states = True
        return base

    def _found(self, name: str) -> Rule:
        try:
            return self.options.find_rule(name)
        except UnknownRule as error:
            if self.options.rule and self.options.rule.name == name:  # its file may be far away
                return self.options.rule
            is_vague = not isinstance(error.remedy, DidYouMean)
            raise UnknownRule(error.cause, SupplyRuleFile() if is_vague else error.remedy) from None

    def set_generation(self, digits: str) -> None:
        self.generation = numerals.position(digits.replace(",", ""))
        if self.generation < 0:
            raise LifeError("a generation cannot be negative")

    def note(self, tag: str, text: str) -> None:
        """A line `#N name`, `#O author` or any other."""
        text = strip_controls(text).strip()
        if tag == "C" and text in _SIZINGS:
            self.sizing = _SIZINGS[text]
        elif tag == "C" and text == EXACT_NOTE:
            pass  # it has been obeyed already
        elif tag in "Nn" and tag and not self.name:
            self.name = text
        elif tag in "Oo" and tag and not self.author:
            self.author = text
        else:
            self.comments.append(text)

    def see_state(self, state: int) -> None:
        self.has_lost_marks |= state > 1
        if state == _KILLER_STATE:
            self.warn(
                "state 6 (F) kills its neighbours in Golly but not here, so results will differ",
                KeepStates(),
            )

    def obey_stated_rules(self) -> None:
        """The first counts, if the format's own field names none. The rest get a warning."""
        stated, self.stated = sorted(self.stated, key=lambda each: each.is_mention), []
        for line, spellings, is_mention in stated:
            found, faults = FileFacts(self.options), []
            found.is_exact = self.is_exact
            for spelling in spellings:
                try:
                    found.set_rule(spelling)
                    break
                except LifeError as error:
                    faults.append(error)
            if found.rule is None:
                # Or it is just a sentence that starts with that word.
                if " " not in spellings[-1] and not (is_mention and self.rule):
                    self.warn(f"the rule on line {line} was not used: {faults[-1].cause}")
            elif self.rule is None and not is_mention:
                self.set_rule(spelling)
            elif found.rule != (self.rule or LIFE) and not (is_mention and self.rule):
                why = f"the file's rule is {self.rule}" if self.rule else "it is only mentioned"
                self.warn(f"the rule {quoted(spelling)} on line {line} was not used: {why}")

    def pattern(self, cells: Cells, is_positioned: bool) -> PatternFile:
        """As Golly does, drop what lies outside a grid that the file names."""
        self.obey_stated_rules()
        if self.world and self.world != PLANE and not is_positioned and self.frame:
            x, y = self.frame.middle
            cells = cells.shifted(-x, -y)
        if self.world and self.world != PLANE:
            x, y = self.world.middle
            inside = self.world.clipped(cells.shifted(x, y)).shifted(-x, -y)
            if lost := cells.population - inside.population:
                self.warn(f"dropped {counted(lost, 'cell')} outside the {self.world}")
            cells, is_positioned = inside, True
        notes = Notes(self.name, self.author, tuple(self.comments), self.has_lost_marks)
        pattern = PatternFile(cells, self.rule, self.world, is_positioned, self.generation, notes)
        return pattern._replace(
            warnings=tuple(self.warnings),
            sizing=self.sizing,
            frame=self.frame,
        )
