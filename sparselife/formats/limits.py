"""How large a pattern file may be. We write nothing that we would refuse to read."""

from sparselife.errors import LifeError, Remedy, save_as
from sparselife.model.board import PatternFile
from sparselife.model.cells import Cells
from sparselife.model.geometry import Box
from sparselife.support import numerals
from sparselife.support.text import brief

MAX_BYTES = 128 << 20  # of text, after unpacking
MAX_CELLS = 50_000_000  # live ones, in a format that lists them
MAX_AREA = 50_000_000  # of a format that spells out dead cells too
MAX_PIXELS = 70_000_000  # of a picture that is read; a little more than in any that we write
MAX_LEVEL = 300  # of a macrocell tree


def check_listable(cells: Cells, what: str, most: int = MAX_CELLS) -> None:
    if cells.population > most:
        raise LifeError(
            f"{brief(cells.population)} cells are too many for {what}, which takes {most:,}",
            Remedy("`save NAME.mc` holds any number", '.save("NAME.mc") holds any number'),
        )


def check_area(cells: Cells, box: Box, what: str, most: int = MAX_AREA) -> None:
    if box.area > most:
        raise LifeError(
            f"{brief(box.width)}x{brief(box.height)} is too large for {what}, which takes "
            f"{most:,} cells, live or dead",
            save_as("rle", "mc") if cells.population <= MAX_CELLS else save_as("mc"),
        )


def check_numbers(pattern: PatternFile, keeps_position: bool) -> None:
    box = pattern.cells.bounds or Box(0, 0, 0, 0)
    farthest = max(*map(abs, box), pattern.generation) if keeps_position else 0
    for what, number, digits in (
        ("a side", max(box.width, box.height), numerals.MAX_DIGITS),
        ("a position", farthest, numerals.MAX_POSITION_DIGITS),
    ):
        if number >= 10**digits:
            raise LifeError(f"{what} of over {digits} digits is more than a file can hold")
