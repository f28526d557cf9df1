"""The overlays and the list of keys, on the canvas."""

import textwrap

from sparselife.render.camera import Camera, Spot
from sparselife.ui.viewport import actions
from sparselife.ui.viewport.cells import paint
from sparselife.ui.viewport.overlays import CommandLine, Item, Menu, Page, Preview
from sparselife.ui.viewport.screen import Canvas, Style
from sparselife.ui.viewport.state import Viewport

_LIST_TOP, _LIST_WIDTH = 2, 24
_MOST_HINTS = 6
_KEY_WIDTH, _BINDING_WIDTH = 13, 38


def draw_menu(canvas: Canvas, view: Viewport, menu: Menu) -> None:
    title = "Pick a stamp: " if menu.picks_stamp else "Pick a pattern: "
    column = canvas.write(canvas.write(1, 0, title, Style.STRONG), 0, menu.query)
    canvas.put(column, 0, " ", Style.INVERSE)
    if menu.is_welcome and not menu.query:
        canvas.write(
            column + 3, 0, "(the board is empty; in the shell, try `load glider`)", Style.FAINT
        )
    for row, line in enumerate(menu.listing(view.camera.rows - _LIST_TOP), _LIST_TOP):
        if isinstance(line, str):
            canvas.write(1, row, line, Style.ACCENT)
        else:
            style = Style.INVERSE if line == menu.index else Style.PLAIN
            marker = ">" if line == menu.index else " "
            name = menu.items[line].name[: _LIST_WIDTH - 3]
            canvas.write(1, row, f"{marker} {name:{_LIST_WIDTH - 4}}", style)
    if menu.chosen:
        _draw_preview(canvas, view, menu.chosen, menu.preview)
    else:
        canvas.write(1, _LIST_TOP, "nothing matches", Style.FAINT)


def menu_item_at(view: Viewport, menu: Menu, spot: Spot) -> int | None:
    lines = dict(enumerate(menu.listing(view.camera.rows - _LIST_TOP), _LIST_TOP))
    line = lines.get(spot[1])
    return line if isinstance(line, int) and spot[0] < _LIST_WIDTH else None


def _draw_preview(canvas: Canvas, view: Viewport, item: Item, preview: Preview) -> None:
    left, width = _LIST_WIDTH + 1, max(1, canvas.columns - _LIST_WIDTH - 2)
    canvas.write(left, _LIST_TOP, item.title or item.name, Style.STRONG)
    text = textwrap.wrap(item.description, width)[:2]
    for row, line in enumerate(text, _LIST_TOP + 1):
        canvas.write(left, row, line)
    canvas.write(left, _LIST_TOP + 1 + len(text), item.author, Style.FAINT)
    top = _LIST_TOP + 4
    if preview.stage and view.camera.rows > top:
        camera = Camera(width, view.camera.rows - top).fitted(preview.stage)
        if preview.board.rule.states > 2:
            paint(canvas, camera, preview.board.cells, preview.board.rule, (left, top))
            return
        for row, line in enumerate(camera.lines(preview.board.cells, canvas.unicode), top):
            canvas.put(left, row, line)


def draw_command_line(canvas: Canvas, line: CommandLine, shows_hints: bool) -> None:
    row = canvas.rows - 1
    before = canvas.glyphs(line.label + line.before)
    before = before[max(0, len(before) - canvas.columns + 2) :]  # scrolled to the cursor
    canvas.clear_row(row)
    canvas.put(0, row, before)
    canvas.write(len(before), row, line.after)
    canvas.restyle(len(before), row, 1, Style.INVERSE)
    if not shows_hints:
        return
    _, hints = line.hints()
    first = (line.choice or 0) // _MOST_HINTS * _MOST_HINTS
    shown = hints[first : first + _MOST_HINTS]
    width = max((len(word) for word, _ in shown), default=0) + 2
    for index, (word, meaning) in enumerate(shown):
        above = row - 1 - len(shown) + index
        canvas.clear_row(above)
        canvas.write(1, above, word, Style.INVERSE if first + index == line.choice else Style.PLAIN)
        canvas.write(1 + width, above, meaning, Style.FAINT)


def page_height(view: Viewport) -> int:
    return max(1, view.camera.rows)


def draw_page(canvas: Canvas, view: Viewport, page: Page) -> None:
    lines = page.lines[page.top :][: page_height(view)]
    top = view.camera.rows - len(lines)
    canvas.put(0, top - 1, ("─" if canvas.unicode else "-") * canvas.columns, Style.FAINT)
    for row, line in enumerate(lines, top):
        canvas.clear_row(row)
        canvas.write(0, row, line)


def draw_bindings(canvas: Canvas, view: Viewport) -> None:
    bindings = actions.bindings(view)
    height = -(-len(bindings) // max(1, canvas.columns // _BINDING_WIDTH))
    draw_page(canvas, view, Page([""] * height))
    top = max(0, view.camera.rows - height)
    for index, binding in enumerate(bindings):
        column, row = 1 + index // height * _BINDING_WIDTH, top + index % height
        canvas.write(column, row, binding.label, Style.STRONG)
        canvas.write(column + _KEY_WIDTH, row, binding.help)
