"""Command text as tokens. It never fails, so that half-typed text can be coloured and completed."""

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from sparselife.commands.language.table import COMMANDS

# Word processors curl the quotes.
_CLOSING = {'"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019"}
BLOCK_COMMANDS = ("repeat", "for")
_TAKE_SOURCES = ("load", "place", "analyze", "analyse", "collide")
_TAKE_HASHES = ("--color", "--background", "--char")  # after which # starts no comment
_SPACE = re.compile(r"[^\S\n]*")


class Role(Enum):
    NAME = auto()  # the first word of a command
    WORD = auto()
    QUOTED = auto()
    UNCLOSED = auto()  # a quoted word that runs to the line's end; or a pattern, to the text's
    OPTION = auto()
    COMMENT = auto()
    END = auto()  # of a command
    OPEN = auto()
    CLOSE = auto()


class Token(NamedTuple):
    role: Role
    text: str  # without its quotes
    start: int
    end: int
    line: int


def tokens(text: str, depth: int = 0) -> Iterator[Token]:
    index, line, name, is_value = 0, 1, None, False
    while (space := _SPACE.match(text, index)) and (start := space.end()) < len(text):
        # Braces are ordinary characters wherever they could not belong to a block.
        stops = ";" + "{" * (name in BLOCK_COMMANDS) + "}" * (depth > 0)
        first = text[start]
        if first == "\n" or first in stops:
            role = {"{": Role.OPEN, "}": Role.CLOSE}.get(first, Role.END)
            token = Token(role, first, start, start + 1, line)
            line += first == "\n"
            depth += (first == "{") - (first == "}")
            name = None
        else:
            token = _word(text, start, line, stops, name, is_value)
            line += token.text.count("\n")
            if name is None and token.role in (Role.WORD, Role.OPTION, Role.QUOTED):
                token, name = token._replace(role=Role.NAME), token.text.lower()
        yield token
        is_value = token.role is Role.OPTION and token.text.lower() in _TAKE_HASHES
        index = token.end


def _word(text: str, start: int, line: int, stops: str, name: str | None, is_value: bool) -> Token:
    def matched(pattern: str) -> re.Match[str] | None:
        return re.compile(pattern).match(text, start)

    if (comment := matched("#.*")) and not is_value:
        return Token(Role.COMMENT, comment[0], start, comment.end(), line)
    # A shell's user will write text:"two words".
    prefix = "text:" * (name in _TAKE_SOURCES and text[start : start + 5].lower() == "text:")
    if closing := _CLOSING.get(text[start + len(prefix) : start + len(prefix) + 1]):
        # Only a quote at the end of a word closes, so 'Kok's galaxy' is one word.
        ends = rf"{closing}(?![^\s{stops}])|\Z" + ("" if name in _TAKE_SOURCES else r"|(?=\n)")
        # A pasted pattern has many lines, and may have quotes in the middle of its comments.
        comment_line = rf"#[CcNO] .*[^\n{closing}]\n|" * (name in _TAKE_SOURCES)
        quote = matched(rf".{{{len(prefix) + 1}}}((?:{comment_line}.|\n)*?)({ends})")
        assert quote
        role = Role.QUOTED if quote[2] else Role.UNCLOSED
        return Token(role, prefix + quote[1], start, quote.end(), line)
    word = matched(rf"(?:\$\{{\w+\}}|[^\s{stops}])+")  # the braces of ${V} are no block's
    assert word
    is_option = word[0].startswith("--") and name in COMMANDS and name != "echo"
    return Token(Role.OPTION if is_option else Role.WORD, word[0], start, word.end(), line)


def whole_commands(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines, joined wherever a block or a quoted pattern goes on in the next."""
    pending: list[str] = []
    unread, depth = 0, 0  # the first of the pending lines that is not in the depth yet
    for line in lines:
        pending.append(line)
        if unread < len(pending) - 1 and not any(quote in line for quote in _CLOSING.values()):
            continue
        found = list(tokens("".join(pending[unread:]), depth))
        if found and found[-1].role is Role.UNCLOSED:
            continue
        roles = [token.role for token in found]
        unread, depth = len(pending), depth + roles.count(Role.OPEN) - roles.count(Role.CLOSE)
        if depth == 0:
            yield "".join(pending)
            pending, unread = [], 0
    if pending:
        yield "".join(pending)
