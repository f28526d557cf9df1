"""The variables of `for`. A value is put inside one word, and is never read as commands."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.support import numerals
from sparselife.support.text import quoted, strip_controls

_NAME = r"[A-Za-z_][A-Za-z0-9_]*"


class Loop(NamedTuple):
    variable: str
    items: Sequence[int] | Sequence[str]

    def values(self) -> Iterator[str]:
        return map(str, self.items)


class Unremarkable(str):
    """A variable's value that an error need not mention."""


def loop_of(words: list[str]) -> Loop:
    """From the words after `for`."""
    if len(words) < 3 or words[1].lower() != "in":
        raise LifeError("for needs V in A..B, or V in some words: for i in 1..3 { echo $i }")
    variable, _, *items = words
    if not re.fullmatch(_NAME, variable):
        raise LifeError(f"{quoted(variable)} is not a name for a variable; write one like i")
    if ".." in items:
        raise LifeError("a range has no spaces in it: 1..3")
    ends = re.fullmatch(r"([-+]?[0-9$][^/.]*)\.\.([^/]*)", items[0])
    if not ends or len(items) > 1:
        return Loop(variable, items)
    if "$" in items[0]:
        raise LifeError(
            f"{quoted(items[0])} is not a range; within a word, write a variable as ${{V}}"
        )
    first, last = map(numerals.coordinate, ends.groups())
    step = 1 if first <= last else -1
    return Loop(variable, range(first, last + step, step))


def substituted(word: str, variables: Mapping[str, str]) -> str:
    """Any other `$` is ordinary, as in RLE."""
    if word[:1] == "$" and word[1:] in variables:
        return variables[word[1:]]
    return re.sub(rf"\$\{{({_NAME})\}}", lambda use: variables.get(use[1], use[0]), word)


def described(variables: Mapping[str, str]) -> str:
    told = (item for item in variables.items() if not isinstance(item[1], Unremarkable))
    return ", ".join(f"{name} = {strip_controls(value)}" for name, value in told)
