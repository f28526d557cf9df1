#!/usr/bin/env python3
"""Record docs/viewport.gif: the real program on a pty, drawn as a terminal would draw it.

.venv/bin/python scripts/record_viewport.py
"""

import sys
import tempfile
from pathlib import Path

from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from pyte.screens import Char

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))

from helpers.terminal import Terminal  # noqa: E402

COLUMNS, ROWS = 96, 24
WIDTH, HEIGHT = 8, 16  # of a character, in pixels
FONT = ImageFont.truetype(findfont("DejaVu Sans Mono"), 13)
PAPER, INK = "#16181d", "#d8dce2"
COLOURS = {"green": "#7fd962", "cyan": "#4fc1d9", "magenta": "#d78ae8", "blue": "#6fa8ff"}
BLOCKS = {"█": (0, HEIGHT), "▀": (0, HEIGHT // 2), "▄": (HEIGHT // 2, HEIGHT)}
COMMANDS = "load gun; theme age; run"

Screen = dict[tuple[int, int], Char]


def picture(screen: Screen) -> Image.Image:
    image = Image.new("RGB", (COLUMNS * WIDTH, ROWS * HEIGHT), PAPER)
    draw = ImageDraw.Draw(image)
    for (column, row), character in screen.items():
        x, y, ink = column * WIDTH, row * HEIGHT, COLOURS.get(character.fg, INK)
        if character.reverse:
            draw.rectangle((x, y, x + WIDTH - 1, y + HEIGHT - 1), "#39404d")
        if character.data in BLOCKS:  # a font leaves gaps between them
            top, bottom = BLOCKS[character.data]
            draw.rectangle((x, y + top, x + WIDTH - 1, y + bottom - 1), ink)
        else:
            draw.text((x, y), character.data, ink, FONT)
    return image


def next_screen(terminal: Terminal, keys: str = "", quiet: float = 0.01) -> Screen:
    """Once it has changed, and then stood still for that many seconds."""
    length = len(terminal.raw)
    terminal.type(keys, until=lambda: len(terminal.raw) > length)
    while length != len(terminal.raw):
        length = len(terminal.raw)
        terminal.read(quiet)
    rows = terminal.screen.buffer.items()
    return {(x, y): character for y, row in rows for x, character in row.items()}


def record(home: str) -> list[Screen]:
    env = {"HOME": home, "TERM": "xterm-256color", "LANG": "C.UTF-8"}
    with Terminal("--no-startup", size=(COLUMNS, ROWS), env=env) as terminal:
        terminal.until("life>")
        screens = [next_screen(terminal, each, 0.2) for each in COMMANDS]
        screens += screens[-1:] * 10
        terminal.type("\r", until="space pause")
        screens += [next_screen(terminal) for _ in range(60)]
        terminal.type("x")  # zoom out
        return screens + [next_screen(terminal) for _ in range(90)]


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        frames = list(map(picture, record(home)))
    palette = frames[-1].quantize(32)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(ROOT / "docs/viewport.gif", save_all=True, append_images=rest, duration=70, loop=0)


if __name__ == "__main__":
    main()
