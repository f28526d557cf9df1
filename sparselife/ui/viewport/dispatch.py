"""Gives each event to whatever has the keys: an overlay, or the board."""

from sparselife.commands.edits import world_named
from sparselife.commands.loading import load_change
from sparselife.errors import LifeError, worded
from sparselife.formats.facts import ReadOptions
from sparselife.model.board import Board
from sparselife.model.cells import EMPTY
from sparselife.model.rules.rule import Rule
from sparselife.session.session import Cause, Change
from sparselife.storage import sources
from sparselife.support import paths
from sparselife.ui.viewport import actions, mouse, panels
from sparselife.ui.viewport.editor import Stamp
from sparselife.ui.viewport.events import Event, Gesture, Mouse, Paste
from sparselife.ui.viewport.host import run_commands
from sparselife.ui.viewport.menu import BLANK, Item, Menu
from sparselife.ui.viewport.overlays import CommandLine, Page
from sparselife.ui.viewport.state import Viewport

_WHEEL = {Gesture.WHEEL_UP: "up", Gesture.WHEEL_DOWN: "down"}


def handle(view: Viewport, event: Event) -> None:
    origin = view.session.state.origin
    if not isinstance(event, Mouse) or event.gesture is Gesture.PRESS:
        view.note = None
    try:
        if isinstance(event, Paste):
            _paste(view, event.text)
        elif isinstance(event, Mouse):
            _point(view, event)
        else:
            _press(view, event)
    except LifeError as error:
        view.say(worded(error), is_error=True)
    if view.session.state.origin is not origin:
        view.forget_past()


def _press(view: Viewport, key: str) -> None:
    overlay = view.overlay
    if overlay is None:
        actions.press(view, key)
    elif isinstance(overlay, Page):
        if not overlay.scroll(key, panels.page_height(view)):
            view.overlay = None
            if key in actions.COMMAND_KEYS:  # or the command would be taken for single keys
                actions.press(view, key)
    elif key == "esc":
        view.overlay = None
    elif key != "enter":
        overlay.press(key)
    elif isinstance(overlay, Menu):
        _choose(view, overlay)
    else:
        _submit(view, overlay)


def _point(view: Viewport, event: Mouse) -> None:
    overlay = view.overlay
    if overlay is None:
        mouse.handle(view, event)
    elif event.gesture in _WHEEL and not isinstance(overlay, CommandLine):
        _press(view, _WHEEL[event.gesture])
    elif event.gesture is Gesture.PRESS and isinstance(overlay, Menu):
        index = panels.menu_item_at(view, overlay, event.spot)
        if index == overlay.index:
            _choose(view, overlay)
        elif index is not None:
            overlay.index = index


def _paste(view: Viewport, text: str) -> None:
    if isinstance(view.overlay, Menu | CommandLine) and "\n" not in text.strip():
        for character in text.strip()[:1000]:
            view.overlay.press(character)
        return
    with paths.error_context("the paste"):
        pattern = sources.read_typed(text, ReadOptions(rule=view.session.board.rule))
    view.overlay = None
    view.editor.take(Stamp(pattern.cells, pattern.notes.name or "the paste"))
    view.start_editing()
    view.warn(pattern.warnings[:1] or pattern.mismatch(view.session.board.rule))


def _choose(view: Viewport, menu: Menu) -> None:
    item = menu.chosen
    if item is None:
        return
    if item.name == BLANK and not item.own:
        view.overlay = CommandLine("size, such as 100x60 or inf: ", "size ")
    elif menu.picks_stamp:
        pattern = _found(item, view.session.board.rule).pattern
        view.overlay = None
        view.editor.take(Stamp(pattern.cells, item.name))
        view.warn(pattern.warnings[:1] or pattern.mismatch(view.session.board.rule))
    else:
        view.player.pause()
        _open(view, item) if item.entry or item.own else run_commands(view, "random")
        view.play()


def _found(item: Item, rule: Rule | None) -> sources.Found:
    """Not by its name, which a file in the working folder could have too."""
    if item.own:
        return sources.read_own(item.own, ReadOptions(rule=rule))
    assert item.entry
    return sources.Found(item.entry.pattern, item.name)


def _open(view: Viewport, item: Item) -> None:
    choices = view.session.state.choices
    found = _found(item, choices.rule)
    world, box = choices.world, found.pattern.cells.bounds
    if world and box and not world.has_room_for(box):
        choices = choices._replace(world=None)
        view.say(f"{item.name} needs more room than the {world}")
    change, notices = load_change(found, choices)
    view.session.apply(change)
    view.warn(notices)
    view.overlay = None
    view.board_replaced()


def _submit(view: Viewport, line: CommandLine) -> None:
    text = line.text.strip()
    if line.command:
        world = world_named(text, False, view.size) if text else view.session.board.world
        world.check_range(view.session.board.rule.range)
        view.player.pause()
        board, choices = Board(EMPTY, world, view.session.board.rule), view.session.state.choices
        view.session.apply(Change(Cause.NEW, board, choices._replace(world=world)))
        view.overlay = None
        view.board_replaced()
        view.start_editing(view.session.board.world.middle)
    elif text == "q":  # as fingers that know vi will type
        view.is_over = True
    else:
        view.history += [text] if text else []
        run_commands(view, text)
