"""The command line: wiring and exit codes."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress

from sparselife.commands.advice import worded
from sparselife.commands.context import Abandoned, Context, Quit, Viewing
from sparselife.commands.handlers.loading import load_found
from sparselife.commands.lexer import depth_after
from sparselife.commands.parser import Located, parse
from sparselife.commands.runner import execute, read_script, run_script
from sparselife.errors import LifeError
from sparselife.errors.notices import SkippedText
from sparselife.formats import decoding
from sparselife.formats.facts import ReadOptions
from sparselife.session.session import Session
from sparselife.storage import sources
from sparselife.support import paths
from sparselife.support.text import quoted
from sparselife.terminal.console import Console, is_terminal
from sparselife.terminal.interrupts import Terminated, listening, raise_on_termination
from sparselife.terminal.options import Options
from sparselife.terminal.options import parse as parse_options

FAILED, INTERRUPTED = 1, 130
_GC_THRESHOLD = 20_000  # the default has the collector walk a growing quadtree far too often


def main(argv: list[str] | None = None) -> int:
    gc.set_threshold(_GC_THRESHOLD)
    _make_streams_forgiving()
    options = parse_options(sys.argv[1:] if argv is None else argv)
    console = Console(_view, options.quiet)
    if argv is None:  # as Python exits, it would search all our objects for garbage
        atexit.register(gc.freeze)
    try:
        with raise_on_termination(), listening():
            return _run(options, console)
    except Quit:
        return 0
    except KeyboardInterrupt as interrupt:
        console.report_interrupt(interrupt)
        return INTERRUPTED
    except Terminated as ended:  # everything is tidy now; die as was asked
        signal.raise_signal(ended.signal)
        raise
    except OSError as error:
        is_closed_pipe = isinstance(error, BrokenPipeError)
        with suppress(OSError):
            if not is_closed_pipe:
                console.complain("error", f"cannot go on: {error.strerror or error}")
        for stream in (sys.stdout, sys.stderr):  # or Python would complain of them as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return 0 if is_closed_pipe else FAILED


def _make_streams_forgiving() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _run(options: Options, console: Console) -> int:
    has_prompt = options.stays or not (
        options.commands or options.ambient or options.file is not None
    )
    is_interactive = has_prompt and is_terminal(sys.stdin)
    context = Context(Session(), console, owns_stdin=has_prompt)
    try:
        _start(options, context)
        if has_prompt and not is_interactive:
            _run_piped(context)
    except LifeError as error:
        console.complain("error", worded(error))
        if not is_interactive:
            return FAILED
    except Abandoned:
        pass
    except KeyboardInterrupt as interrupt:
        if not is_interactive:
            raise
        console.report_interrupt(interrupt)
    if is_interactive:
        from sparselife.shell import Shell

        Shell(context.session, console).run()
    return 0


def _start(options: Options, context: Context) -> None:
    calls = [call for text in options.commands for call in parse(decoding.tidy(text))]
    if options.size or options.rule:
        from sparselife.commands.handlers import edits
    if options.size:
        world = edits.world_named(options.size, False, context.host.screen_size())
        edits.set_world(context.session, world)
    if options.rule:
        edits.set_rule(context.session, options.rule)
    if options.file is not None and not _ran_as_script(options.file, context):
        if options.file.lower() == "random":
            execute(parse("random"), context)
        else:
            found = context.find(options.file, ReadOptions(rule=options.rule))
            pattern = found.pattern._replace(rule=options.rule or found.pattern.rule)
            for message in load_found(context, found._replace(pattern=pattern)):
                context.host.emit(message)
        calls = calls if options.commands or options.ambient else parse("run")
    execute(calls + (parse("run --ambient") if options.ambient else []), context)


def _ran_as_script(name: str, context: Context) -> bool:
    """`.life` is also an old extension for patterns."""
    if not name.lower().endswith(".life"):
        return False
    path = sources.find_file(name, None, "")
    if path is None:
        raise LifeError(f"no script {quoted(name, 80)}")
    try:
        calls = read_script(path)
    except Located as error:
        try:
            pattern = sources.read_file(path)
        except LifeError:
            raise error from None
        if any(isinstance(warning, SkippedText) for warning in pattern.warnings):
            raise  # words around a few cells are more likely a script with a slip in it
        return False
    run_script(calls, path, context)
    return True


def _run_piped(context: Context) -> None:
    """Each command as soon as it is complete, so that another program can converse with us."""
    pending: list[str] = []
    first_line, depth = 1, 0
    for number, line in enumerate(_piped_lines(), 1):
        pending.append(line)
        depth = depth_after(line, depth)
        if depth == 0:
            execute(parse("".join(pending), "stdin", first_line), context)
            pending, first_line = [], number + 1
    parse("".join(pending), "stdin", first_line)


def _piped_lines() -> Iterator[str]:
    if sys.stdin is None:
        return
    with paths.error_context("standard input"):
        yield from decoding.text_lines(sys.stdin.buffer)


def _view(session: Session, viewing: Viewing, typeahead: list[str]) -> bool:
    from sparselife.viewport import view

    return view(session, viewing, typeahead)
