"""The file in which a search keeps its state, so that it can go on after any end."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from sparselife.errors import LifeError
from sparselife.support import paths
from sparselife.support.text import strip_controls

T = TypeVar("T")


class Checkpoint(NamedTuple):
    """JSON with a format, a version, a checksum, and the state under the name of its kind."""

    path: str
    kind: str  # such as "census"
    version: int  # that is written; every earlier one is read too

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep a second search out, by a file that no write replaces. A kill frees it."""
        from filelock import FileLock, Timeout

        name = strip_controls(self.path)
        if not os.path.isdir(os.path.dirname(self.path) or "."):
            raise LifeError(f"cannot write {name}: there is no such folder")
        try:
            held = FileLock(os.path.realpath(self.path) + ".lock", timeout=0).acquire()
        except Timeout:
            raise LifeError(f"another {self.kind} is using {name}") from None
        except OSError as error:
            raise LifeError(f"cannot lock {name}: {error.strerror or error}") from None
        with held:
            yield

    def write(self, state: object) -> None:
        head = {"format": f"sparselife {self.kind}", "version": self.version}
        document = {**head, "sha256": _digest(state), self.kind: state}
        paths.write_for_user(self.path, [json.dumps(document).encode(), b"\n"])

    def read(self, parse: Callable[[Any], T]) -> T | None:
        """Return the state as parsed; None if there is no such file yet."""
        if not os.path.exists(self.path):
            return None
        with paths.error_context(self.path):
            if not os.path.isfile(self.path):
                raise LifeError("it is not a file")
            with open(self.path, "rb") as stream:
                state = self._state_in(stream.read())
            try:
                return parse(state)
            except (KeyError, TypeError, ValueError, AttributeError):
                raise LifeError(f"it is damaged: it is not as a {self.kind} writes it") from None

    def _state_in(self, data: bytes) -> Any:
        try:
            document = json.loads(data)
        except (ValueError, RecursionError):
            if f"sparselife {self.kind}".encode() in data[:100]:
                raise LifeError("it is damaged: it is cut short, or is no longer JSON") from None
            document = None
        if not isinstance(document, dict) or document.get("format") != f"sparselife {self.kind}":
            raise LifeError(f"it is not the file of a {self.kind}" if data else "it is empty")
        if document.get("version") not in range(1, self.version + 1):
            raise LifeError("it is from a later sparselife, or its version is damaged")
        if document.get("sha256") != _digest(document.get(self.kind)):
            raise LifeError("it is damaged: its checksum does not match")
        return document[self.kind]


def _digest(state: object) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode()).hexdigest()
