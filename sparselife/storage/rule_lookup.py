"""Finding `.rule` files. A name is only ever compared with what a folder or an archive lists,
so it cannot lead anywhere else."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, NamedTuple

from sparselife.errors import LifeError
from sparselife.formats.decoding import read_text, text_of
from sparselife.formats.rules import sections
from sparselife.model.rules.named import key
from sparselife.model.rules.rule import Rule
from sparselife.support.paths import error_context

Place = str | IO[bytes]  # a folder or a zip archive

_EXTENSION = re.compile(r"\.(rule|table|tree)$", re.I)


class RuleFile(NamedTuple):
    name: str
    label: str  # what to call it in a message
    text: Callable[[], str]


def look_up(name: str, places: Iterable[Place], known: Rule | None = None) -> Rule | None:
    """The rule of the first file of that name, or else the known one.

    A file that has only colours gives them to the next. As in Golly, a slash stands for a `_`.
    """
    name, files = re.sub(r"[/\\]", "_", _EXTENSION.sub("", name)), rule_files(places)
    painter = None
    for file in _named(name, files):
        with error_context(file.label):
            text = file.text()
            if not re.search(r"(?m)^\s*@", text):  # from before `.rule`, with a single section
                text = f"@{file.label.rpartition('.')[2].upper()}\n{text}"
            if "@COLORS" in text and not sections.gives_rule(text):
                painter = painter or text
                continue
            shared = _named(file.name.rpartition("-")[0] + "-shared", files)
            if shared and "@COLORS" not in text:  # a family may have its colours in one file
                borrowed = sections.sections_of(shared[0].text()).get("@COLORS", [])
                text += "".join(f"\n{line.text}" for line in borrowed)
            known = sections.read(text, file.name)
            break
    return sections.recoloured(known, painter) if known and painter else known


def _named(name: str, files: list[RuleFile]) -> list[RuleFile]:
    """First those with just that name, and then those with other capitals or hyphens."""
    alike = [file for file in files if key(file.name) == key(name)]
    return sorted(alike, key=lambda file: file.name != name)


def rule_files(places: Iterable[Place]) -> list[RuleFile]:
    found: list[RuleFile] = []
    for place in places:
        is_folder = isinstance(place, str) and not os.path.isfile(place)
        with suppress(OSError, LifeError):  # a place that cannot be listed has no rules
            found += _in_folder(str(place)) if is_folder else _in_archive(place)
    return [file for file in found if re.fullmatch(sections.NAME, file.name)]


def _in_folder(folder: str) -> Iterator[RuleFile]:
    for name in sorted(os.listdir(folder or ".")):
        path = os.path.join(folder, name)
        if _EXTENSION.search(name) and os.path.isfile(path):
            yield RuleFile(_EXTENSION.sub("", name), path, partial(_file_text, path))


def _file_text(path: str) -> str:
    with open(path, "rb") as stream:
        return read_text(stream)


def _in_archive(archive: Place) -> Iterator[RuleFile]:
    from sparselife.storage import archives

    def text(member: str) -> str:
        return text_of(archives.read_member(archive, member)[1])

    with archives.opened(archive) as files:
        members = archives.members(files)
    for member in sorted(filter(_EXTENSION.search, members)):
        label = f"{archive}/{member}" if isinstance(archive, str) else member
        yield RuleFile(_EXTENSION.sub("", os.path.basename(member)), label, partial(text, member))
