"""Command text to calls. All of it is checked before any of it runs."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any, NamedTuple

from sparselife.commands.lexer import BLOCK_COMMANDS, Role, Token, tokens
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


Variables = Mapping[str, str]


class Statement(NamedTuple):
    """As it was written, before any variable has a value."""

    words: list[Token]
    block: list["Statement"] | None
    place: str  # such as `demo.life:7: `, or empty
    line: int


class Call(NamedTuple):
    command: Command
    values: dict[str, Any]
    place: str
    is_in_loop: bool


class Located(LifeError):
    """An error that has its place in front already."""


def parse(
    text: str, script: str | None = None, first_line: int = 1, variables: Variables | None = None
) -> list[Call]:
    def statement(words: list[Token], block: list[Statement] | None) -> Statement:
        line = words[0].line + first_line - 1
        return Statement(words, block, f"{strip_controls(script)}:{line}: " if script else "", line)

    def block(stream: Iterator[Token], opening: Token | None, depth: int) -> list[Statement]:
        place = statement([opening], None).place if opening else ""
        if depth > _DEEPEST:
            raise Located(f"{place}blocks can be nested only {_DEEPEST} deep")
        statements: list[Statement] = []
        words: list[Token] = []
        for token in stream:
            if token.role not in (Role.END, Role.OPEN, Role.CLOSE):
                words += [token] * (token.role is not Role.COMMENT)
                continue
            if words:
                inner = block(stream, token, depth + 1) if token.role is Role.OPEN else None
                statements.append(statement(words, inner))
            words = []
            if token.role is Role.CLOSE:
                return statements
        if opening:
            raise Located(f"{place}this {{ has no }} to close it")
        return statements

    return calls_of(block(tokens(text + "\n"), None, 0), variables or {})


def calls_of(statements: list[Statement], variables: Variables) -> list[Call]:
    return [_call(statement, variables) for statement in statements]


def _call(statement: Statement, variables: Variables) -> Call:
    words, block, place, line = statement
    if variables:
        from sparselife.commands.loops import described, substituted

        words = [word._replace(text=substituted(word.text, variables)) for word in words]
        if told := described(variables):
            place = f"{place or f'line {line}: '}with {told}: "
    try:
        command, values = _bound(words, block is not None)
    except LifeError as error:
        raise Located(place + error.cause, error.remedy) from None
    if loop := values.get("loop"):
        values["body"] = lambda value: calls_of(block or [], {**variables, loop.variable: value})
        values["body"](next(loop.values()))  # so that a slip is found before anything runs
    elif block is not None:
        values["body"] = calls_of(block, variables)
    return Call(command, values, place, bool(variables))


def _bound(words: list[Token], has_block: bool) -> tuple[Command, dict[str, Any]]:
    if any(word.role is Role.UNCLOSED for word in words):
        raise LifeError("a quote is never closed")
    command = COMMANDS.get(words[0].text.lower())
    if command is None:
        raise _unknown(words[0].text)
    if command.name in BLOCK_COMMANDS and not has_block:
        start = "repeat 3" if command.name == "repeat" else "for i in 1..3"
        raise LifeError(f"{command.name} needs its commands in braces: {start} {{ step; show }}")
    if command.name == "for":
        from sparselife.commands.loops import loop_of

        return command, {"loop": loop_of([word.text for word in words[1:]])}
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
        if equals and not option.label:
            raise LifeError(f"{name} takes no value")
        following = list(islice(stream, option.words - bool(equals)))
        texts = [text] * bool(equals) + [w.text for w in following if w.role is not Role.OPTION]
        if len(texts) < option.words:
            raise LifeError(f"{name} needs a value: {name} {option.label}")
        try:
            values[option.key] = option.parse(" ".join(texts)) if option.label else True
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
