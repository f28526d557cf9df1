"""Running calls, and the script files that hold them."""

import os
from collections.abc import Iterable

from sparselife.commands.context import Context, Tone
from sparselife.commands.parser import Call, Located, parse
from sparselife.errors import TOO_FAR_APART, LifeError
from sparselife.storage import sources
from sparselife.support import paths

_DEEPEST = 10  # scripts within scripts


def execute(calls: Iterable[Call], context: Context) -> None:
    """Stops at the first call that fails; those before it stand."""
    for call in calls:
        try:
            for message in call.command.handler(context, **call.values):
                place = call.place if message.tone is Tone.WARNING else ""
                context.host.emit(message._replace(text=place + message.text))
        except Located as error:
            # A script that is sourced in a loop knows its own line, but not the loop's values.
            if call.command.name == "source" and call.is_in_loop:
                error.prefixed(call.place)
            raise
        except LifeError as error:
            raise Located(call.place + error.cause, error.remedy) from error
        except RecursionError:
            raise Located(call.place + TOO_FAR_APART) from None
        except MemoryError:
            raise Located(f"{call.place}there is not enough memory for that") from None


def read_script(path: str) -> list[Call]:
    with paths.error_context(path):
        text = sources.file_text(path)
    return parse(text, path)


def run_script(calls: list[Call], path: str, context: Context) -> None:
    # The language has no conditions, so a script that comes back to itself would never end.
    if os.path.realpath(path) in map(os.path.realpath, context.scripts):
        raise LifeError(f"{os.path.basename(path)} sources itself")
    if len(context.scripts) >= _DEEPEST:
        raise LifeError(f"scripts can source each other only {_DEEPEST} deep")
    execute(calls, context._replace(scripts=(*context.scripts, path)))
