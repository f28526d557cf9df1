"""Completion of a half-typed command, for the prompt and the viewport's command line alike."""

from collections.abc import Iterable

from sparselife.commands import hints
from sparselife.commands.lexer import Role, Token, tokens
from sparselife.commands.table import COMMANDS, Hint

_BREAKS = (Role.END, Role.OPEN, Role.CLOSE)


def complete(text: str) -> tuple[int, list[Hint]]:
    """Where the word at the end of the text starts, and what could replace it."""
    words: list[Token] = []
    for token in tokens(text):
        words = [] if token.role in _BREAKS else [*words, token]
    current = words.pop() if words and words[-1].end == len(text) else None
    if current and current.role is Role.COMMENT:
        return len(text), []
    typed = current.text if current else ""
    found = {_written(word): meaning for word, meaning in fitting(_candidates(words, typed), typed)}
    return current.start if current else len(text), list(found.items())


def fitting(candidates: Iterable[Hint], typed: str) -> list[Hint]:
    """Words that start with what was typed; or, if there are none, whatever else matches it."""
    offered = list(candidates)
    starting = [hint for hint in offered if hint[0].lower().startswith(typed.lower())]
    return starting or [hint for hint in offered if isinstance(hint, hints.Matched)]


def _candidates(before: list[Token], typed: str) -> Iterable[Hint]:
    if not before:
        return hints.commands(typed)
    command = COMMANDS.get(before[0].text.lower())
    if command is None:
        return ()
    count, option, awaited = 0, None, 0  # plain words; the last option, and the words that it lacks
    for word in before[1:]:
        if word.role is Role.OPTION:
            option = command.options.get(word.text.lower())
            awaited = option.words if option else 0
        else:
            count, awaited = count + (not awaited), max(0, awaited - 1)
    if option and awaited:
        return option.hints(typed) if option.hints else ()
    for argument in command.arguments:
        if count < argument.words and argument.hints and not typed.startswith("--"):
            return argument.hints(typed)
        count -= argument.words
        if count < 0:
            break
    return ((name, option.help) for name, option in command.options.items())


def _written(word: str) -> str:
    """In quotes if it needs them. A folder's is left open, for the name that follows."""
    if not any(character in word for character in " ;{}") and word[0] not in "#'\"":
        return word
    quote = "'" if '"' in word else '"'
    return quote + word + ("" if word.endswith("/") else quote)
