"""Running calls, and the script files that hold them."""

from collections.abc import Iterable
from pathlib import Path

from sparselife.commands.context import Context, Tone
from sparselife.commands.parser import Call, Located, parse
from sparselife.errors import LifeError
from sparselife.storage import sources

_DEEPEST = 10  # scripts within scripts


def execute(calls: Iterable[Call], context: Context) -> None:
    """Stops at the first call that fails; those before it stand."""
    for call in calls:
        try:
            for message in call.command.handler(context, **call.values):
                place = call.place if message.tone is Tone.WARNING else ""
                context.host.emit(message._replace(text=place + message.text))
        except Located:
            raise
        except LifeError as error:
            raise Located(call.place + error.cause, error.remedy) from error
        except MemoryError:
            raise Located(f"{call.place}there is not enough memory for that") from None


def read_script(path: Path) -> list[Call]:
    with sources.error_context(str(path)):
        text = sources.file_text(path)
    return parse(text, str(path))


def run_script(calls: list[Call], path: Path, context: Context) -> None:
    # The language has no conditions, so a script that comes back to itself would never end.
    if path.resolve() in map(Path.resolve, context.scripts):
        raise LifeError(f"{path.name} sources itself")
    if len(context.scripts) >= _DEEPEST:
        raise LifeError(f"scripts can source each other only {_DEEPEST} deep")
    execute(calls, context._replace(scripts=(*context.scripts, path)))
