"""The file system: our own folders, and writes that never leave half a file.

Paths are text here and in all that a start imports, since `pathlib` is slow to import.
"""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from sparselife.errors import LifeError, PatternError
from sparselife.support.text import quoted, strip_controls

_APP = "sparselife"


def cache_file(name: str) -> str:
    import platformdirs

    return os.path.join(platformdirs.user_cache_dir(_APP, appauthor=False), name)


def config_file(name: str) -> str:
    import platformdirs

    return os.path.join(platformdirs.user_config_dir(_APP, appauthor=False), name)


def state_file(name: str) -> str:
    import platformdirs

    return os.path.join(platformdirs.user_state_dir(_APP, appauthor=False), name)


def make_folder_for(path: str) -> None:
    os.makedirs(os.path.dirname(path), exist_ok=True)


def stem(path: str) -> str:
    """A file's name without its folder, its extension, or `.gz` after that."""
    name, ending = os.path.splitext(os.path.basename(path))
    return os.path.splitext(name)[0] if ending.lower() == ".gz" else name


def user_path(text: str) -> str:
    if "\0" in text:
        raise LifeError(f"{quoted(text)} cannot be the name of a file")
    return os.path.expanduser(text)


def write_atomically(path: str, chunks: Iterable[bytes]) -> None:
    """Replace the file, through any symlink, once all of it is on the disk. It keeps its mode."""
    try:
        mode = os.stat(path).st_mode
    except FileNotFoundError:
        mode = None
    if mode is not None and not stat.S_ISREG(mode):  # a device or a pipe cannot be swapped
        with open(path, "wb") as stream:
            stream.writelines(chunks)
        return
    target = os.path.realpath(path)
    if mode is not None:
        os.close(os.open(target, os.O_WRONLY))  # a rename would ignore that it is read-only
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".{name[:60]}.{os.urandom(4).hex()}.tmp")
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
            os.unlink(draft)


def write_for_user(path: str, chunks: Iterable[bytes]) -> None:
    """Atomically, with a failure in words."""
    try:
        write_atomically(path, chunks)
    except OSError as error:
        is_missing = isinstance(error, FileNotFoundError)
        cause = "there is no such folder" if is_missing else error.strerror or error
        raise LifeError(f"cannot write {strip_controls(path)}: {cause}") from None


@contextmanager
def error_context(name: str) -> Iterator[None]:
    """Put the file's name before any error."""
    try:
        yield
    except OSError as error:
        raise LifeError(f"cannot read {strip_controls(name)}: {error.strerror or error}") from None
    except LifeError as error:
        separator = "," if isinstance(error, PatternError) else ":"
        raise error.prefixed(f"{strip_controls(name)}{separator} ") from None
