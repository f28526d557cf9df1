"""The command line's flags."""

import os
from collections.abc import Callable
from typing import Any, NamedTuple

from sparselife.commands.language.table import COMMANDS
from sparselife.errors import LifeError, worded
from sparselife.model.rules import Rule
from sparselife.storage import sources
from sparselife.support.text import strip_controls
from sparselife.version import VERSION

_EXAMPLES = """examples:
  sparselife                         the shell; `help` there lists the commands
  sparselife gun                     watch a pattern from the library, or a file
  sparselife -c "load glider; run"   run commands and exit
  sparselife demo.life               run a script
  sparselife --each *.rle -c info    run commands on many files"""


class Options(NamedTuple):
    commands: list[str]
    quiet: bool = False
    stays: bool = False
    file: str | None = None
    size: str | None = None
    rule: Rule | None = None
    ambient: bool = False
    no_startup: bool = False
    completion: str | None = None
    each: list[str] | None = None


def parse_options(words: list[str]) -> Options:
    # argparse is a seventh of a one-liner's time, so the commonest form does without it.
    quiet = words[:1] == ["-q"]
    rest = words[quiet:]
    if len(rest) == 2 and rest[0] == "-c" and not rest[1].startswith("-"):
        return Options(rest[1:], quiet)
    parser = _parser()
    if "_ARGCOMPLETE" in os.environ:  # the user has pressed Tab in their shell
        from sparselife.ui.shell_completion import answer_and_exit

        answer_and_exit(parser)
    given, extra = parser.parse_known_args(words)
    options = Options(**vars(given))
    if extra:
        hint = about_extra_words(options.file, words, extra)
        parser.error(f"unrecognized arguments: {strip_controls(' '.join(extra))}{hint}")
    if options.each and not options.commands:
        parser.error("--each needs commands to run on each file, such as -c analyze")
    if options.each and (options.file is not None or options.stays or options.ambient):
        parser.error("--each takes no other pattern or script, and neither -i nor --ambient")
    return options


def _parser() -> Any:
    import argparse

    from sparselife.commands.edits import checked_size
    from sparselife.storage.rule_files import find_rule

    def checked(parse: Callable[[str], object]) -> Callable[[str], object]:
        def check(text: str) -> object:
            try:
                return parse(text)
            except LifeError as error:
                raise argparse.ArgumentTypeError(worded(error)) from None

        return check

    parser = argparse.ArgumentParser(
        prog="sparselife",
        description="Conway's Game of Life for the terminal.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # a later flag could make today's abbreviation ambiguous
    )
    add = parser.add_argument
    add("file", nargs="?", metavar="PATTERN|SCRIPT", help="a pattern to watch, or a .life script")
    add("-c", dest="commands", action="append", default=[], help="run these; may be repeated")
    add("-i", dest="stays", action="store_true", help="stay in the shell afterwards")
    add("-q", dest="quiet", action="store_true", help="no status lines or progress")
    add("--size", type=checked(checked_size), help="the world: 200x100, inf, fit, ...")
    add("--rule", type=checked(find_rule), help="the rule: B36/S23, highlife, ...")
    add("--ambient", action="store_true", help="a screensaver; any key ends it")
    add("--each", nargs="+", metavar="FILE", help="load each file afresh, and run -c on it")
    add("--no-startup", action="store_true", help="do without your startup.life")
    add("--completion", choices=("bash", "zsh", "fish"), help="print a script for Tab completion")
    add("--version", action="version", version=f"sparselife {VERSION}")
    return parser


def about_extra_words(first: str | None, words: list[str], extra: list[str]) -> str:
    """Return a hint to end the error with. `first` is the word taken for a pattern."""
    if first and first.lower() in COMMANDS:
        return about_command(words[words.index(first) :])
    is_files = first and all(sources.find_file(word, None, "") for word in extra)
    return "; for many files, use --each FILE... -c COMMANDS" if is_files else ""


def about_command(words: list[str]) -> str:
    import shlex

    if words == ["help"]:
        return "; `sparselife --help` lists the flags, and `sparselife -c help` the commands"
    typed = shlex.quote(" ".join(f'"{word}"' if " " in word else word for word in words))
    return f"; a command goes after -c: sparselife -c {strip_controls(typed)}"
