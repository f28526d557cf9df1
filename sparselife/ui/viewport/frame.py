"""One frame: the viewport's state as a canvas."""

from sparselife.ui.viewport import bars, panels
from sparselife.ui.viewport.canvas import Canvas, Style
from sparselife.ui.viewport.menu import Menu
from sparselife.ui.viewport.overlays import CommandLine, Page
from sparselife.ui.viewport.scene import draw_scene
from sparselife.ui.viewport.state import Viewport


def draw(view: Viewport) -> Canvas:
    canvas, overlay = Canvas(*view.size, view.screen.unicode, view.screen.colours), view.overlay
    view.aim()
    if isinstance(overlay, Menu):
        panels.draw_menu(canvas, view, overlay)
    else:
        draw_scene(canvas, view)
        if advice := _advice(view):
            column = max(0, (canvas.columns - len(advice)) // 2)
            canvas.write(column, view.camera.rows // 2, advice, Style.FAINT)
    if isinstance(overlay, Page):
        panels.draw_page(canvas, view, overlay)
    elif view.shows_keys and overlay is None:
        panels.draw_bindings(canvas, view)
    bars.draw_status(canvas, view)
    bars.draw_keys(canvas, view)
    if isinstance(overlay, CommandLine):
        panels.draw_command_line(canvas, overlay, shows_hints=view.note is None)
    if view.note:
        bars.draw_note(canvas, view.note, view.camera.rows - 1)
    return canvas


def _advice(view: Viewport) -> str:
    """For a screen with no cell on it."""
    box, camera = view.session.board.cells.bounds, view.camera
    if view.is_editing or view.overlay:
        return ""
    if box is None and view.session.state.origin.cells:
        return "Everything has died. r restarts; m opens the menu."
    if box is None:
        return "The board is empty. m opens the menu; e draws; or try :load glider"
    is_in_sight = camera.view.overlap(camera.in_dots(box))
    return "" if is_in_sight else "The pattern is out of sight. f fits it; F follows it."
