"""What the mouse does on the board."""

from sparselife.model import geometry
from sparselife.model.geometry import Box
from sparselife.render.camera import CLOSEST
from sparselife.ui.viewport import actions
from sparselife.ui.viewport.events import Gesture, Mouse
from sparselife.ui.viewport.state import Drag, Viewport


def handle(view: Viewport, mouse: Mouse) -> None:
    camera = view.camera
    if mouse.gesture in (Gesture.WHEEL_UP, Gesture.WHEEL_DOWN):
        cell = camera.cell_at(mouse.spot)
        change = -1 if mouse.gesture is Gesture.WHEEL_UP else 1
        view.look(camera.zoomed(camera.zoom + change, cell))
        if view.is_editing and view.camera.including(view.editor.cursor) != view.camera:
            view.editor.move_to(cell)
        return
    if mouse.gesture is Gesture.PRESS:
        view.drag = Drag(mouse.spot, camera, object()) if mouse.spot[1] < camera.rows else None
    (_edit if view.is_editing else _watch)(view, mouse)
    if mouse.gesture is Gesture.RELEASE:
        view.drag = None


def _watch(view: Viewport, mouse: Mouse) -> None:
    drag = view.drag
    if drag and mouse.gesture is Gesture.DRAG:
        view.drag, view.is_following = drag._replace(has_moved=True), False
        view.look(drag.camera.panned(drag.start[0] - mouse.spot[0], drag.start[1] - mouse.spot[1]))
    is_click = drag and mouse.gesture is Gesture.RELEASE and not drag.has_moved
    if is_click and not (view.player.is_playing or mouse.is_right) and _can_touch(view, mouse):
        view.player.pause()
        view.editor.toggle()


def _edit(view: Viewport, mouse: Mouse) -> None:
    editor, drag, camera = view.editor, view.drag, view.camera
    cell = camera.cell_at((mouse.spot[0], min(mouse.spot[1], camera.rows - 1)))
    if mouse.gesture is Gesture.HOVER and editor.stamp:
        editor.move_to(cell)
    elif drag and mouse.gesture is Gesture.PRESS:
        if mouse.is_right or editor.anchor:
            editor.move_to(cell)
            editor.anchor, editor.stamp = editor.cursor, None
        elif _can_touch(view, mouse):
            if editor.stamp:
                actions.stamp_or_toggle(view)
            else:
                view.drag = drag._replace(ink=editor.toggle(drag.stroke))
    elif drag and mouse.gesture is Gesture.DRAG:
        if drag.ink is not None:
            editor.paint(geometry.line(editor.cursor, cell), drag.ink, drag.stroke)
        editor.move_to(cell)


def _can_touch(view: Viewport, mouse: Mouse) -> bool:
    """Put the cursor under the pointer. If a character holds several cells, zoom in there first."""
    camera = view.camera
    cell = camera.cell_at(mouse.spot)
    if not view.session.board.world.covers(Box(*cell, *cell)):
        return False
    view.editor.move_to(cell)
    if camera.zoom != CLOSEST:
        view.look(camera.zoomed(CLOSEST, cell))
        view.drag, view.is_following = None, False
    return camera.zoom == CLOSEST
