"""Which marks of a grid are live: one that is plainly dead is dead; otherwise the rarer lives."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain

from sparselife.errors import LifeError
from sparselife.errors.remedies import NameLiveMarks
from sparselife.formats.facts import FileFacts
from sparselife.model.cells import bitmap
from sparselife.model.geometry import Box
from sparselife.model.pattern_file import PatternFile
from sparselife.support.text import quoted

Row = Sequence[str]  # a text of one character a cell, or a list of words

# From the plainest on: among dots, even a 0 is live.
_DEAD = (
    ("", " ", "transparent", "null", "none"),
    (".", "_", "-", "·", "□", "◻", "░", "○"),
    ("0", "0.0", "dead", "false", "off", "no", "empty", "blank"),
)
_USUALLY_LIVE = ("O", "o", "*", "#", "X", "x", "1", "1.0", "live", "alive", "true", "on", "yes")
_MOST_NAMED = 6


def read(rows: Sequence[Row], facts: FileFacts) -> PatternFile:
    live = live_among(Counter(chain.from_iterable(rows)), facts)
    digits = ("".join(["1" if mark in live else "0" for mark in row]) for row in rows)
    cells = bitmap.from_stretches((0, y, bitmap.from_digits(row)) for y, row in enumerate(digits))
    facts.frame = Box.at(0, 0, max(map(len, rows)), len(rows))
    return facts.pattern(cells, is_positioned=False)


def live_among(counts: Counter[str], facts: FileFacts, what: str = "a grid") -> Collection[str]:
    """Warns if it is a guess."""
    if facts.live is not None:
        return _chosen(counts, facts)
    if len(counts) > 2:
        raise LifeError(f"this is {what} of {len(counts)} marks: {_named(counts)}", NameLiveMarks())
    live, *dead = sorted(counts, key=lambda m: (-_doubt(m), counts[m], m not in _USUALLY_LIVE))
    if not dead and is_plainly_dead(live):
        return ()
    is_usual = live in _USUALLY_LIVE or live.lower() in _USUALLY_LIVE
    if not (is_usual and all(map(is_plainly_dead, dead))):
        others = f" and {_named(dead)} dead" if dead else ""
        facts.warn(f"read as {what} with {_named([live])} live{others}", NameLiveMarks())
    return (live,)


def is_plainly_dead(mark: str) -> bool:
    return _doubt(mark) < len(_DEAD)


def _doubt(mark: str) -> int:
    """That it is dead."""
    return next((i for i, marks in enumerate(_DEAD) if mark.lower() in marks), len(_DEAD))


def _chosen(counts: Counter[str], facts: FileFacts) -> Collection[str]:
    """The user gives characters, or words with commas between."""
    chosen, facts.live = facts.live or "", None
    words = chosen.lower().split(",")
    live = {mark for mark in counts if len(mark) > 1 and mark.lower() in words}
    live = live or {mark for mark in counts if (mark or " ") in list(chosen)}
    if not live:
        raise LifeError(f"no cell is marked {quoted(chosen)}; the marks are {_named(counts)}")
    return live


def _named(marks: Collection[str]) -> str:
    names = [quoted(mark, 12) if mark.strip() else "blank" for mark in list(marks)[:_MOST_NAMED]]
    return ", ".join(names) + ", ..." * (len(marks) > _MOST_NAMED)
