"""Command history, kept between runs where that is possible."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from prompt_toolkit.history import FileHistory

from sparselife.support import paths

_MOST_ENTRIES, _LONGEST_ENTRY = 5000, 2000


class ForgivingHistory(FileHistory):
    """An unwritable home folder costs only the history."""

    def __init__(self) -> None:
        self._path = paths.state_file("history")
        super().__init__(self._path)

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return list(islice(super().load_history_strings(), _MOST_ENTRIES))
        return []

    def store_string(self, string: str) -> None:
        if len(string) <= _LONGEST_ENTRY:
            with suppress(OSError, UnicodeError):
                paths.make_folder_for(self._path)
                super().store_string(string)
