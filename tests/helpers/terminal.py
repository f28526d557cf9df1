"""The program on a real pty, and the screen that a terminal would show."""

import os
import time

import pexpect
import pyte

from helpers.boards import COMMAND


class Terminal:
    def __init__(self, *arguments, size=(80, 24), env=None, answers=True, command=COMMAND):
        self.child = pexpect.spawn(
            command[0],
            [*command[1:], *arguments],
            dimensions=size[::-1],
            env=os.environ | (env or {}),
        )
        self.child.delaybeforesend = None
        self.screen = pyte.Screen(*size)
        if answers:
            self.screen.write_process_input = self.child.send
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)
        assert b"Traceback" not in self.raw

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, seconds=0.05):
        """False once the program has closed the terminal."""
        try:
            data = self.child.read_nonblocking(1 << 16, seconds)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        return True

    def until(self, wanted):
        """Wait for a text to be on the screen, or for a function to be true."""
        holds = wanted if callable(wanted) else lambda: wanted in self.text
        deadline = time.monotonic() + 60
        while not holds():
            assert self.read() and time.monotonic() < deadline, f"no {wanted!r} on:\n{self.text}"

    def type(self, keys, until=None):
        self.child.send(keys)
        if until:
            self.until(until)

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def exit_code(self):
        """Negative for a signal."""
        deadline = time.monotonic() + 60
        while self.read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self.child.close()
        return (
            self.child.exitstatus if self.child.signalstatus is None else -self.child.signalstatus
        )

    def is_restored(self):
        """pyte has no alternate screen, so this goes by the bytes."""
        undone = [
            (b"?1049h", b"?1049l"),
            (b"?25l", b"?25h"),
            (b"1003h", b"1003l"),
            (b"?2004h", b"?2004l"),
        ]
        return all(self.raw.rfind(off) > self.raw.rfind(on) >= 0 for on, off in undone)


def mouse(button, column, row, release=False):
    return f"\x1b[<{button};{column + 1};{row + 1}{'m' if release else 'M'}"
