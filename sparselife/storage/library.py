"""The built-in patterns, by name. Only this module knows where their files are."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sparselife.formats.reading import read_pattern
from sparselife.model.pattern_file import PatternFile
from sparselife.model.rule import LIFE

KINDS = ("spaceship", "oscillator", "gun", "methuselah", "growth", "still life")

ALIASES = {
    "gun": "gosper-glider-gun",
    "glider-gun": "gosper-glider-gun",
    "gosper": "gosper-glider-gun",
    "gosper-gun": "gosper-glider-gun",
    "simkin-gun": "simkin-glider-gun",
    "spaceship": "lwss",
    "lightweight-spaceship": "lwss",
    "middleweight-spaceship": "mwss",
    "heavyweight-spaceship": "hwss",
    "eater": "eater-1",
    "fishhook": "eater-1",
    "galaxy": "koks-galaxy",
    "figure-8": "figure-eight",
    "queen-bee": "queen-bee-shuttle",
    "twin-bees": "twin-bees-shuttle",
    "replicator": "highlife-replicator",
    "f-pentomino": "r-pentomino",
}

_FACT = re.compile(r"([a-z0-9 ]+): (.*)")


class Entry(NamedTuple):
    name: str
    pattern: PatternFile  # its rule is None for plain Life, so that a rule the user chose stays
    facts: dict[str, str]  # the file's `#C key: value` lines

    @property
    def kind(self) -> str:
        return self.facts["kind"]

    @property
    def description(self) -> str:
        return self.pattern.notes.comments[0]


def key(name: str) -> str:
    """Names ignore case, spaces, `-`, `_` and `'`."""
    return re.sub("[-_ '\u2019]", "", name.lower())


def names() -> list[str]:
    return sorted(path.stem for path in _paths().values())


def find(name: str) -> Entry | None:
    wanted = key(name).removesuffix(".rle")
    wanted = next((key(full) for short, full in ALIASES.items() if key(short) == wanted), wanted)
    return _entry(_paths()[wanted]) if wanted in _paths() else None


def entries() -> list[Entry]:
    """By kind, then by name."""
    found = map(_entry, _paths().values())
    return sorted(found, key=lambda entry: (KINDS.index(entry.kind), entry.name))


def search(words: str) -> list[Entry]:
    """Entries that have every word in their name, kind, credit or description."""

    def text(entry: Entry) -> str:
        aliases = [alias for alias, name in ALIASES.items() if name == entry.name]
        notes = entry.pattern.notes
        return key("|".join([entry.name, *aliases, entry.kind, notes.author, entry.description]))

    return [entry for entry in entries() if all(key(word) in text(entry) for word in words.split())]


@cache
def _paths() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    folder = package / "patterns"  # in a wheel; a checkout keeps them at its top
    folder = folder if folder.is_dir() else package.parent / "patterns" / "rle"
    return {key(path.stem): path for path in folder.glob("*.rle")}


@cache
def _entry(path: Path) -> Entry:
    pattern = read_pattern(path.read_text(encoding="utf-8"))
    description, *rest = pattern.notes.comments
    facts = {fact[1]: fact[2] for line in rest if (fact := _FACT.fullmatch(line))}
    notes = pattern.notes._replace(comments=(description,))
    rule = None if pattern.rule == LIFE else pattern.rule
    return Entry(path.stem, pattern._replace(rule=rule, notes=notes), facts)
