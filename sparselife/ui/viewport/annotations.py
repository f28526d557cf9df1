"""What is drawn over the board: coming births and deaths, names, a graph, a map and a forecast."""

from itertools import islice

from sparselife.model.geometry import Box
from sparselife.render.camera import Camera
from sparselife.render.text import chart
from sparselife.ui.viewport.cells import draw_dots
from sparselife.ui.viewport.screen import Canvas, Style
from sparselife.ui.viewport.state import Viewport

_MOST_LABELS = 60
_MAP_COLUMNS, _MAP_ROWS = 16, 5


def draw(canvas: Canvas, view: Viewport) -> None:
    insights, camera, cells = view.insights, view.camera, view.session.board.cells.occupied
    if (following := insights.next_cells) is not None and camera.scale == 0:
        now, then = camera.dots(cells), camera.dots(following.occupied)
        draw_dots(canvas, camera, then - now, Style.NEWBORN, "+" * camera.packing.characters)
        draw_dots(canvas, camera, now - then, Style.ERROR, "x" * camera.packing.characters)
    if insights.shows_names:
        _draw_names(canvas, view)
    if cells.bounds and not (insights.hides_map or view.is_editing or camera.shows(cells.bounds)):
        _draw_map(canvas, view, cells.bounds)
    if insights.shows_graph:
        stats = view.player.stats
        lines = chart(list(stats.generations), list(stats.populations), canvas.unicode)
        width = max(map(len, lines))
        for row, line in enumerate(lines[: camera.rows]):
            canvas.put(0, row, line.ljust(width), Style.ACCENT)
    if end := insights.end_of_stamp:
        canvas.clear_row(0)
        canvas.write(0, 0, f"If placed here: {end}", Style.ACCENT)


def _draw_names(canvas: Canvas, view: Viewport) -> None:
    """Write each object's name above it, unless another name is there."""
    camera, board, taken = view.camera, view.session.board, list[Box]()
    for each in islice(view.insights.objects or (), _MOST_LABELS):
        if box := each.box_on(board):
            column, row = camera.spot_of(board.world.wrap(box[:2]) or box[:2])
            place = Box.at(column, row - 1, len(each.label) + 1, 1)
            if column >= 0 and 0 < row <= camera.rows and not any(map(place.overlap, taken)):
                canvas.write(column, row - 1, each.label, Style.ACCENT)
                taken.append(place)


def _draw_map(canvas: Canvas, view: Viewport, bounds: Box) -> None:
    """Draw the whole pattern in a corner, with the part that is in sight in reverse."""
    camera, cells = view.camera, view.session.board.cells.occupied
    if camera.columns < 4 * _MAP_COLUMNS or camera.rows < 3 * _MAP_ROWS:
        return
    small, left = (
        Camera(_MAP_COLUMNS, _MAP_ROWS).fitted(bounds.joined(camera.sight)),
        camera.columns - _MAP_COLUMNS,
    )
    side, corner, base = "│└─" if canvas.unicode else "|+-"
    for row, line in enumerate(small.lines(cells, canvas.unicode)):
        canvas.put(left - 1, row, side + line, Style.FAINT)
    canvas.put(left - 1, _MAP_ROWS, corner + base * _MAP_COLUMNS, Style.FAINT)
    shown = Box(*small.spot_of(camera.sight[:2]), *small.spot_of(camera.sight[2:]))
    for row in range(shown.top, shown.bottom + 1):
        canvas.restyle(left + shown.left, row, shown.width, Style.INVERSE)
