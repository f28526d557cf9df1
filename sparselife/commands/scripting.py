"""Commands for scripts."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from sparselife.commands.context import Context, Messages, output
from sparselife.commands.language import hints
from sparselife.commands.language.parser import Call, Loop, execute, read_script, run_script
from sparselife.commands.language.table import REST, Argument, command
from sparselife.errors import LifeError
from sparselife.storage import sources
from sparselife.support import numerals
from sparselife.support.text import quoted, strip_controls

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_QUANTITIES = ("population", "generation")


@command("source", Argument("file", "FILE", hints=hints.paths), examples=("source demo.life",))
def source(context: Context, file: str) -> Messages:
    """Run the commands in a file."""
    path = sources.find_file(file, context.script_folder, ".life")
    if path is None:
        raise LifeError(f"no script {quoted(file, 80)}")
    run_script(read_script(path), path, context)
    return iter(())


@command(
    "repeat",
    Argument("count", "N { ... }", numerals.count),
    examples=("repeat 4 { step; info --json }",),
)
def repeat(context: Context, count: int, body: list[Call]) -> Messages:
    """Run some commands N times."""
    for _ in range(count if body else 0):
        execute(body, context._replace(is_in_loop=count > 1 or context.is_in_loop))
    return iter(())


@command(
    "for",
    Argument("loop", "V in A..B { ... }", words=REST),
    examples=(
        "for x in -2..2 { set $x 0 }",
        "for name in block blinker { load $name; save ${name}-copy.rle }",
    ),
)
def for_each(context: Context, loop: Loop, body: Callable[[str], list[Call]]) -> Messages:
    """Run some commands for each number, or each word.

    Both ends are included. In the braces, $V as a whole word, or ${V} within one, is the value.
    """
    for value in loop.values():
        execute(body(value), context._replace(is_in_loop=True))
    return iter(())


@command("echo", Argument("text", "TEXT", optional=True, words=REST), examples=("echo hello",))
def echo(context: Context, text: str = "") -> Messages:
    """Print some text."""
    yield output(strip_controls(text))


class Claim(NamedTuple):
    quantity: str
    relation: str
    value: int


def _claim(text: str) -> Claim:
    match = re.fullmatch(r"([a-z]+) *([=!<>]+) *(\S+)", text.lower())
    if not match or match[1] not in _QUANTITIES or match[2] not in _RELATIONS:
        raise LifeError(
            f"{quoted(text)} is not a claim; write {' or '.join(_QUANTITIES)}, "
            f"one of {' '.join(_RELATIONS)}, and a number"
        )
    # A population may be far larger than any count.
    parse = numerals.integer if match[3].isdecimal() else numerals.coordinate
    return Claim(match[1], match[2], parse(match[3]))


@command(
    "assert",
    Argument("claim", "CLAIM", _claim, words=REST, hints=lambda _: ((q, "") for q in _QUANTITIES)),
    examples=("assert population == 5", "assert generation < 1e6"),
)
def check(context: Context, claim: Claim) -> Messages:
    """Fail unless the population or the generation is as claimed."""
    actual = getattr(context.board, claim.quantity)
    if not _RELATIONS[claim.relation](actual, claim.value):
        claimed = " ".join(map(str, claim))
        raise LifeError(f"assertion failed: {claimed}, but the {claim.quantity} is {actual}")
    return iter(())
