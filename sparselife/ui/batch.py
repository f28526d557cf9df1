"""`--each`: the same commands on many files, in one process."""

from contextlib import suppress

from sparselife.commands.context import Context, Quit, status
from sparselife.commands.language.parser import Call, Located, Unremarkable, execute
from sparselife.errors import TOO_FAR_APART, LifeError, worded
from sparselife.session import Session
from sparselife.storage.saving import Claims
from sparselife.support import paths
from sparselife.support.text import counted, strip_controls
from sparselife.ui.console import Console
from sparselife.ui.launch import calls_in, load_argument, obey_flags
from sparselife.ui.options import Options


def run_each(files: list[str], options: Options, console: Console) -> bool:
    """Run the commands on each file, and return whether all went well."""
    _check_commands(files, options)
    failures, claims = 0, Claims(files)
    with console.progress("files", len(files)) as show:
        for done, file in enumerate(files):
            show(done)
            with console.about(strip_controls(file)):
                if cause := _failure(file, options, console, claims):
                    console.complain("error", cause)
                    failures += 1
    if failures:
        console.emit(status(f"{failures:,} of {counted(len(files), 'file')} failed"))
    return not failures


def _failure(file: str, options: Options, console: Console, claims: Claims) -> str | None:
    context = Context(Session(), console, source=file, claims=claims, is_in_loop=True)
    try:
        with suppress(Quit):  # which ends the commands for this file
            calls = _calls_for(file, options)
            obey_flags(options, context)
            load_argument(file, options, context)
            execute(calls, context)
    except LifeError as error:
        return worded(error)
    except RecursionError:
        return TOO_FAR_APART
    except MemoryError:
        return "there is not enough memory for it"
    return None


def _calls_for(file: str, options: Options) -> list[Call]:
    return calls_in(options, {"name": Unremarkable(paths.stem(file))})


def _check_commands(files: list[str], options: Options) -> None:
    """Raise a slip that no file's name would mend, so that it is told only once."""
    for file in files[1:]:
        with suppress(Located):
            _calls_for(file, options)
            return
    _calls_for(files[0], options)
