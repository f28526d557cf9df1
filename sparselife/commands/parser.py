"""Command text to calls. All of it is checked before any of it runs."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from sparselife.commands.lexer import Role, Token, tokens
from sparselife.commands.table import COMMANDS, REST, Command
from sparselife.errors import LifeError
from sparselife.support.text import quoted, strip_controls, suggestion

_DEEPEST = 30  # blocks within blocks
_GUESSES = {  # what newcomers try, and no likeness of spelling would lead them from
    "play": "run",
    "start": "run",
    "go": "run",
    "next": "step",
    "open": "load",
    "draw": "edit",
    "list": "patterns",
    "ls": "patterns",
    "q": "quit",
}


class Call(NamedTuple):
    command: Command
    values: dict[str, Any]
    place: str  # such as `demo.life:7: `, or empty


class Located(LifeError):
    """An error that has its place in front already."""


def parse(text: str, script: str | None = None, first_line: int = 1) -> list[Call]:
    def place(token: Token) -> str:
        return f"{strip_controls(script)}:{token.line + first_line - 1}: " if script else ""

    def block(stream: Iterator[Token], opening: Token | None, depth: int) -> list[Call]:
        calls: list[Call] = []
        words: list[Token] = []
        for token in stream:
            if token.role is Role.COMMENT:
                continue
            if token.role not in (Role.END, Role.OPEN, Role.CLOSE):
                words.append(token)
                continue
            if words:
                where = place(words[0])
                try:
                    call = Call(*_bound(words, token.role is Role.OPEN, depth), where)
                except LifeError as error:
                    raise Located(where + error.cause, error.remedy) from None
                if token.role is Role.OPEN:
                    call.values["body"] = block(stream, token, depth + 1)
                calls.append(call)
            words = []
            if token.role is Role.CLOSE:
                return calls
        if opening:
            raise Located(f"{place(opening)}this {{ has no }} to close it")
        return calls

    return block(tokens(text + "\n"), None, 0)


def _bound(words: list[Token], has_block: bool, depth: int) -> tuple[Command, dict[str, Any]]:
    if any(word.role is Role.UNCLOSED for word in words):
        raise LifeError("a quote is never closed")
    command = COMMANDS.get(words[0].text.lower())
    if command is None:
        raise _unknown(words[0].text)
    if command.name == "repeat" and not has_block:
        raise LifeError("repeat needs its commands in braces: repeat 3 { step; show }")
    if depth + has_block > _DEEPEST:
        raise LifeError(f"blocks can be nested only {_DEEPEST} deep")
    values, plain = _options(command, words[1:])
    for argument in command.arguments:
        given, plain = plain[: argument.words], plain[argument.words :]
        if not given and argument.optional:
            continue
        if not given or len(given) < argument.words < REST:
            raise LifeError(f"{command.name} needs {argument.label}; use: {command.usage}")
        values[argument.key] = argument.parse(" ".join(given))
    if plain:
        takes_name = values.keys() & {"source", "path", "file"}
        remedy = "put a name with spaces in quotes, or " if takes_name else ""
        raise LifeError(f"{quoted(plain[0])} is one word too many; {remedy}use: {command.synopsis}")
    return command, values


def _options(command: Command, words: list[Token]) -> tuple[dict[str, Any], list[str]]:
    """The values of the options, and the words that are left."""
    values: dict[str, Any] = {}
    plain, stream = [], iter(words)
    for word in stream:
        if word.role is not Role.OPTION:
            plain.append(word.text)
            continue
        name, equals, text = word.text.partition("=")
        option = command.options.get(name.lower())
        if option is None:
            remedy = suggestion(name, command.options, f"; use: {command.usage}")
            raise LifeError(f"{command.name} has no option {quoted(name)}{remedy}")
        if option.label and not equals:
            following = next(stream, None)
            if following is None or following.role is Role.OPTION:
                raise LifeError(f"{name} needs a value: {name} {option.label}")
            text = following.text
        elif equals and not option.label:
            raise LifeError(f"{name} takes no value")
        try:
            values[option.key] = option.parse(text) if option.label else True
        except LifeError as error:
            raise error.prefixed(f"{name}: ") from None
    return values, plain


def _unknown(name: str) -> LifeError:
    from sparselife.storage import library

    if library.find(name):
        remedy = f"; did you mean `load {strip_controls(name)}`?"
    elif name.lower() in _GUESSES:
        remedy = f"; did you mean {_GUESSES[name.lower()]}?"
    elif re.fullmatch(r"x(=.*)?|.*[$!].*", name):
        remedy = "; to read a pattern use `load FILE`, or `load -` with -c"
    else:
        remedy = suggestion(name, COMMANDS, "; `help` lists them")
    return LifeError(f"no command {quoted(name)}{remedy}")
