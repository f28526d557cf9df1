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

_EXTENSION = ".rule"


class RuleFile(NamedTuple):
    name: str
    label: str  # what to call it in a message
    text: Callable[[], str]


def look_up(name: str, places: Iterable[Place]) -> Rule | None:
    """As in Golly, a slash stands for an underscore."""
    name, files = re.sub(r"[/\\]", "_", name.removesuffix(_EXTENSION)), rule_files(places)
    file = _named(name, files)
    if file is None:
        return None
    with error_context(file.label):
        text = file.text()
        shared = _named(file.name.rpartition("-")[0] + "-shared", files)
        if shared and "@COLORS" not in text:  # a family of rules may have its colours in one file
            borrowed = sections.sections_of(shared.text()).get("@COLORS", [])
            text += "".join(f"\n{line.text}" for line in borrowed)
        return sections.read(text, file.name)


def _named(name: str, files: list[RuleFile]) -> RuleFile | None:
    """The first with just that name; or else the first with other capitals or hyphens."""
    alike = [file for file in files if key(file.name) == key(name)]
    return min(alike, key=lambda file: file.name != name, default=None)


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
        if name.lower().endswith(_EXTENSION) and os.path.isfile(path):
            yield RuleFile(name[: -len(_EXTENSION)], path, partial(_file_text, path))


def _file_text(path: str) -> str:
    with open(path, "rb") as stream:
        return read_text(stream)


def _in_archive(archive: Place) -> Iterator[RuleFile]:
    from sparselife.storage import archives

    def text(member: str) -> str:
        return text_of(archives.read_member(archive, member)[1])

    with archives.opened(archive) as files:
        members = archives.members(files)
    for member in members:
        if member.lower().endswith(_EXTENSION):
            label = f"{archive}/{member}" if isinstance(archive, str) else member
            yield RuleFile(
                os.path.basename(member)[: -len(_EXTENSION)], label, partial(text, member)
            )
