"""The user's settings: commands that run before they take the keys themselves."""

import io
import os
from contextlib import suppress

from sparselife.commands.context import Abandoned, Context, Quit
from sparselife.commands.language.parser import parse, run_script
from sparselife.errors import LifeError, worded
from sparselife.formats import decoding
from sparselife.session.session import Session
from sparselife.support import paths
from sparselife.ui.console import Console


def run_startup(session: Session, console: Console) -> None:
    """Nothing in the file can keep its owner out of the shell."""
    path = paths.config_file("startup.life")
    if not os.path.lexists(path):
        return
    was_quiet, console.quiet = console.quiet, True
    try:
        with suppress(Quit, Abandoned):
            with paths.error_context(path):
                text = decoding.read_text(io.BytesIO(paths.read_own(path)))
            run_script(parse(text, path), path, Context(session, console, owns_stdin=True))
    except LifeError as error:
        console.complain("error", worded(error))
    except KeyboardInterrupt as interrupt:
        console.report_interrupt(interrupt)
    finally:
        console.quiet = was_quiet
    session.start_here()
