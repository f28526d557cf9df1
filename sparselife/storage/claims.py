"""Which input each file belongs to under `--each`, so that none is written over for another."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sparselife.errors import LifeError
from sparselife.storage.sources import find_file
from sparselife.support.paths import is_stream
from sparselife.support.text import strip_controls


class Claims:
    """An input owns its own file, and whatever is saved in its turn."""

    def __init__(self, inputs: Iterable[str]) -> None:
        self._paths = {each: find_file(each, None, ".rle") or each for each in inputs}
        self._owners = {_identity(path): each for each, path in self._paths.items()}

    @contextmanager
    def saving(self, path: str, source: str) -> Iterator[None]:
        """Inside, the path is written in this input's turn."""
        file = _identity(path)
        owner = self._owners.get(file, source) if file else source
        if os.path.realpath(self._paths[owner]) != os.path.realpath(self._paths[source]):
            is_input = _identity(self._paths[owner]) == file
            whose = "is another input" if is_input else f"was just saved from {owner}"
            raise LifeError(strip_controls(f"{path} {whose}; give each save a name of its own"))
        yield
        self._owners.pop(file, None)
        self._owners[_identity(path)] = source


def _identity(path: str) -> tuple[int, int] | None:
    """The same for every spelling of a file's name; None for a stream, or for no file."""
    if not os.path.isfile(path) or is_stream(path):
        return None
    facts = os.stat(path)
    return facts.st_dev, facts.st_ino
