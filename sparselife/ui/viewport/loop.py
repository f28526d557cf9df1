"""The viewport's main loop."""

from time import monotonic

from sparselife.commands.context import Abandoned
from sparselife.errors import LifeError, worded
from sparselife.ui.viewport import dispatch
from sparselife.ui.viewport.frame import draw
from sparselife.ui.viewport.player import IDLE
from sparselife.ui.viewport.state import Viewport

_LONGEST_BURST = 0.03  # seconds of events to take in before a frame shows what they did


def run(view: Viewport) -> None:
    is_stale = True
    try:
        while not view.is_over:
            if is_stale:
                view.screen.show(draw(view))
            is_stale = _take_events(view)
            try:
                is_stale |= not view.is_over and view.tick()
            except LifeError as error:
                view.say(worded(error), is_error=True)
                is_stale = True
    finally:
        view.player.pause()
        view.player.end_at()
    if view.ends_commands:
        raise Abandoned


def _take_events(view: Viewport) -> bool:
    """Wait for the first; then take those behind it too, so that a held key never lags."""
    event = view.screen.event(IDLE if view.overlay else view.player.seconds_until_due())
    if event is None:
        return False
    deadline = monotonic() + _LONGEST_BURST
    while event is not None:
        dispatch.handle(view, event)
        view.aim()
        event = None if view.is_over or monotonic() > deadline else view.screen.event(0)
    return True
