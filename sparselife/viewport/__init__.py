"""The full-screen view. Only `terminal` knows about terminals; the rest works on any `Screen`."""

from sparselife.commands.context import Viewing
from sparselife.session.session import Session
from sparselife.viewport import loop, terminal
from sparselife.viewport.state import Viewport


def view(session: Session, viewing: Viewing, typeahead: list[str]) -> bool:
    """False if there is no keyboard. Takes the keys typed ahead, and leaves the unused ones."""
    with terminal.opened(typeahead) as screen:
        if screen:
            viewport = Viewport(session, screen)
            viewport.begin(viewing)
            loop.run(viewport)
        return screen is not None
