"""The two rows below the board: the status line, and the keys or a note."""

from sparselife.render.text import sparkline
from sparselife.support.text import brief
from sparselife.ui.viewport.canvas import Canvas, Style
from sparselife.ui.viewport.menu import Menu
from sparselife.ui.viewport.overlays import Page
from sparselife.ui.viewport.painting import paint_sample
from sparselife.ui.viewport.state import Note, Viewport


def draw_status(canvas: Canvas, view: Viewport) -> None:
    board, player = view.session.board, view.player
    populations = list(player.stats.populations)
    spark = sparkline(populations, canvas.unicode) if populations[1:] else ""
    # Each part has a rank; on a narrow screen the highest go first.
    parts = [
        (0, f"gen {brief(board.generation)}  pop {brief(board.population)}"),
        (2, str(player.speed)),
        (5, str(board.rule)),
        (4, str(board.world).replace("unbounded ", "")),
        (3, view.camera.label),
        (6, spark),
        (1, _condition(view)),
    ]
    parts = [part for part in parts if part[1]]
    while parts[1:] and len("  ".join(text for _, text in parts)) > canvas.columns:
        parts.remove(max(parts))
    row = max(0, canvas.rows - 2)
    canvas.clear_row(row, Style.INVERSE)
    canvas.write(0, row, "  ".join(text for _, text in parts), Style.INVERSE)


def _condition(view: Viewport) -> str:
    board = view.session.board
    words = ["edit" if view.is_editing else "" if view.player.is_playing else "paused"]
    if not board.cells and view.session.state.origin.cells:
        words.append("died out")
    elif board.cells and view.player.stats.repeats:
        words.append("repeats")
    return " ".join(filter(None, words))


def draw_keys(canvas: Canvas, view: Viewport) -> None:
    row, column = canvas.rows - 1, 0
    if row < 1:
        return
    canvas.clear_row(row)
    if view.is_editing and view.overlay is None:
        (x, y), (middle_x, middle_y) = view.editor.cursor, view.session.board.world.middle
        place = f"{brief(x)} {brief(y)} (centre {x - middle_x:+} {y - middle_y:+})"
        column = canvas.write(0, row, place, Style.ACCENT) + 2
        if (rule := view.session.board.rule).states > 2:
            paint_sample(canvas, (column, row), ink := view.editor.ink)
            name = f"{ink} {rule.state_names.get(ink, '')}".strip()[:20]
            column = canvas.write(column + 3, row, name, Style.ACCENT) + 2
    hints = _hints(view).split("|")
    if view.is_in_loop and hints[-2:] == ["? keys", "q quit"]:
        hints[-1] = "q next  Q quit"
    while hints[2:] and column + len("  ".join(hints)) >= canvas.columns:
        del hints[-3]  # the last two say how to get help and how to get out
    for hint in hints:
        key, _, meaning = hint.partition(" ")
        column = canvas.write(column, row, key, Style.STRONG)
        column = canvas.write(column, row, f" {meaning}  ")


def _hints(view: Viewport) -> str:
    overlay, editor = view.overlay, view.editor
    if isinstance(overlay, Menu):
        verb = "stamp" if overlay.picks_stamp else "play"
        return f"type to search|arrows choose|enter {verb}|esc close"
    if isinstance(overlay, Page):
        return "arrows scroll|" * (len(overlay.lines) > view.camera.rows) + "esc close"
    if editor.stamp:
        return "space place|t turn|i mirror|enter play|? keys|esc drop"
    if editor.selection:
        return "y copy|d cut|g move|bksp clear|t turn|? keys|esc drop"
    if view.is_editing:
        states = "1-9 state|" * (view.session.board.rule.states > 2)
        return f"{states}space toggle|m stamp|enter play|v select|w why|s save|u undo|? keys|q quit"
    play = "pause" if view.player.is_playing else "play"
    return f"space {play}|n/b step|+/- speed|z/x zoom|m menu|e edit|r restart|f fit|? keys|q quit"


def draw_note(canvas: Canvas, note: Note, last_row: int) -> None:
    """Over as many rows as it needs, ending on the last."""
    lines = note.lines(canvas.columns)[: max(0, last_row + 1)]
    for row, line in enumerate(lines, last_row + 1 - len(lines)):
        canvas.clear_row(row)
        canvas.write(0, row, line, Style.ERROR if note.is_error else Style.ACCENT)
