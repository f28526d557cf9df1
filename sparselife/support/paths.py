"""The file system: our own folders, and writes that never leave half a file."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sparselife.errors import LifeError
from sparselife.support.text import quoted

_APP = "sparselife"


def cache_folder() -> Path:
    import platformdirs

    return platformdirs.user_cache_path(_APP, appauthor=False)


def state_folder() -> Path:
    import platformdirs

    return platformdirs.user_state_path(_APP, appauthor=False)


def user_path(text: str) -> Path:
    if "\0" in text:
        raise LifeError(f"{quoted(text)} cannot be the name of a file")
    return Path(os.path.expanduser(text))


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace the file, through any symlink, once all of it is on the disk. It keeps its mode."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe cannot be swapped
        with open(path, "wb") as stream:
            stream.writelines(chunks)
        return
    target = Path(os.path.realpath(path))
    if mode is not None:
        os.close(os.open(target, os.O_WRONLY))  # a rename would ignore that it is read-only
    draft = target.with_name(f".{target.name[:60]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as stream:
            if mode is not None:
                os.chmod(draft, stat.S_IMODE(mode))
            stream.writelines(chunks)
            stream.flush()
            os.fsync(stream.fileno())
        os.replace(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()
