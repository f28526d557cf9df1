"""Hints for command lines that other programs would take."""

import os
import shlex
import stat
import sys
from contextlib import suppress

from sparselife.commands.language.table import COMMANDS
from sparselife.storage import sources
from sparselife.support.text import strip_controls

PIPED_PATTERN = "the board is empty; to read the pattern on standard input, start with `load -;`"


def about_extra_words(first: str | None, words: list[str], extra: list[str]) -> str:
    """The end of an error's message. `first` is the word that was taken for a pattern."""
    if first and first.lower() in COMMANDS:
        return about_command(words[words.index(first) :])
    is_files = first and all(sources.find_file(word, None, "") for word in extra)
    return "; for many files, use --each FILE... -c COMMANDS" if is_files else ""


def about_command(words: list[str]) -> str:
    if words == ["help"]:
        return "; `sparselife --help` lists the flags, and `sparselife -c help` the commands"
    typed = shlex.quote(" ".join(f'"{word}"' if " " in word else word for word in words))
    return f"; a command goes after -c: sparselife -c {strip_controls(typed)}"


def has_piped_input() -> bool:
    """Whether something waits on standard input, or may yet come. None of it is used up."""
    with suppress(OSError, ValueError, AttributeError, ImportError):
        if sys.stdin.seekable():
            here = sys.stdin.buffer.tell()
            end, _ = sys.stdin.buffer.seek(0, os.SEEK_END), sys.stdin.buffer.seek(here)
            return end > here
        import fcntl
        import select
        import termios

        if stat.S_ISFIFO(os.fstat(sys.stdin.fileno()).st_mode):
            is_silent = not select.select([sys.stdin], [], [], 0)[0]  # a download, perhaps
            return is_silent or any(fcntl.ioctl(sys.stdin, termios.FIONREAD, bytes(4)))
    return False
