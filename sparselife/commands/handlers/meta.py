"""Commands about the program itself."""

import textwrap
from collections.abc import Iterator

from sparselife.commands import hints
from sparselife.commands.context import Context, Messages, Quit, output, status
from sparselife.commands.handlers import INDEX
from sparselife.commands.table import COMMANDS, Argument, Command, Option, between, command, one_of
from sparselife.engines.base import MAX_MEMORY, MEGABYTE
from sparselife.engines.catalogue import ENGINES
from sparselife.engines.stepper import Stepper
from sparselife.errors import LifeError
from sparselife.support.text import quoted, suggestion

_FIRST = ("load", "place", "step", "run", "save", "size")
_CHOICES = {"auto": "choose as it goes"} | {name: spec.summary for name, spec in ENGINES.items()}


@command(
    "engine",
    Argument(
        "name", "NAME|auto", one_of(*_CHOICES), optional=True, hints=lambda _: _CHOICES.items()
    ),
    Option("memory", "the cap on one engine's memory", "MB", between(1, MAX_MEMORY // MEGABYTE)),
    examples=("engine", "engine tally", "engine auto --memory 2000"),
)
def engine(context: Context, name: str | None = None, memory: int | None = None) -> Messages:
    """Print or force the engine; set its memory cap.

    Every engine gives the same cells. One that cannot take a board steps aside.
    """
    session, stepper = context.session, context.session.stepper
    forced = stepper.forced if name is None else ENGINES.get(name)
    if forced and not forced.is_installed:
        raise LifeError(f"the engine {forced.name} needs llvmlite, which is not installed here")
    if name or memory:
        stepper = session.stepper = Stepper(forced, memory * MEGABYTE if memory else stepper.memory)
    used = f" (last used: {stepper.last_used.name})" if stepper.last_used else ""
    cap = f"memory cap {stepper.memory // MEGABYTE:,} MB"
    setting = f"engine {forced.name if forced else 'auto'}{used}, {cap}"
    if name or memory:
        yield status(setting)
        return
    yield output(setting)
    for spec in ENGINES.values():
        missing = "" if spec.is_installed else " (needs llvmlite)"
        yield output(f"  {spec.name:17}{spec.summary}{missing}")


@command(
    "help ?",
    Argument("name", "COMMAND", optional=True, hints=hints.commands),
    examples=("help", "help place", "help all"),
)
def show_help(context: Context, name: str | None = None) -> Messages:
    """List the commands, or explain one."""
    if name is None:
        yield output(*_overview())
    elif name.lower() == "all":
        for title, names in _groups().items():
            yield output(title, *map(_row, names))
    elif name.lower() in COMMANDS:
        yield output(*_page(COMMANDS[name.lower()]))
    else:
        raise LifeError(f"no command {quoted(name)}{suggestion(name, COMMANDS)}")


def _overview() -> Iterator[str]:
    """It fits a small terminal."""
    yield "Start with these: `load glider`, then `run`"
    yield from map(_row, _FIRST)
    yield ""
    for title, names in _groups().items():
        yield f"{title:11}{'  '.join(name for name in names if name not in _FIRST)}"
    yield "\n`help COMMAND` has options and examples; `help all` a line on each."
    yield "Separate commands with `;`."


def _groups() -> dict[str, list[str]]:
    """Without aliases."""
    return {
        title: [
            name for _, names in entries for name in names.split() if COMMANDS[name].name == name
        ]
        for title, entries in INDEX.items()
    }


def _row(name: str) -> str:
    return f"  {COMMANDS[name].synopsis:20}{COMMANDS[name].summary}"


def _page(each: Command) -> Iterator[str]:
    yield from textwrap.wrap(each.usage, 78, subsequent_indent="    ", break_on_hyphens=False)
    yield ""
    yield from textwrap.wrap(f"{each.summary}. {each.details}", 78)
    if each.options:
        yield "\nOptions"
    for name, option in each.options.items():
        yield f"  {name + ' ' + option.label:22} {option.help}"
    yield "\nExamples"
    yield from (f"  {example}" for example in each.examples)


@command("quit exit", examples=("quit",))
def leave(context: Context) -> Messages:
    """Leave (also `exit`, or Ctrl-D)."""
    raise Quit
