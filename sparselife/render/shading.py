"""Cells from afar, as an image in which each pixel tells how many of the cells under it live."""

from functools import cache

from PIL import Image

from sparselife.model.cells import Cells, block, tree
from sparselife.model.geometry import Box

_FAINTEST = 70  # of 255, for a pixel with any live cell: a lone glider should still show
_TILE_LEVEL = 5  # a tile has 2^this pixels a side


def shaded(cells: Cells, box: Box, scale: int) -> Image.Image:
    """Return a box of cells at 2^scale cells a pixel: 0 where all are dead, 255 where all live.

    Equal parts of the tree are drawn once, so the cost follows the picture and not the population.
    """

    @cache
    def shade(population: int) -> int:
        return population and _FAINTEST + round((255 - _FAINTEST) * (population / 4**scale) ** 0.5)

    @cache
    def rows(quad: tree.Quad, level: int) -> list[bytes]:
        side = 1 << level - scale
        if not quad:
            return [bytes(side)] * side
        if isinstance(quad, tree.Node) and side == 1:
            return [bytes([shade(quad.population)])]
        if isinstance(quad, tree.Node):
            nw, ne, sw, se = (rows(each, level - 1) for each in quad.quarters)
            return [west + east for west, east in zip(nw + sw, ne + se, strict=True)]
        data = quad.to_bytes(block.BYTES, "little")
        image = Image.frombytes("1", (block.SIDE, block.SIDE), data, "raw", "1;R").convert("F")
        means = memoryview(image.reduce(1 << scale).tobytes()).cast("f")
        pixels = bytes(shade(round(mean / 255 * 4**scale)) for mean in means)
        return [pixels[start : start + side] for start in range(0, len(pixels), side)]

    image = Image.new("L", (-(-box.width >> scale), -(-box.height >> scale)))
    inside = cells.occupied.aligned(box)
    level = min(inside.level, scale + _TILE_LEVEL)
    side = 1 << level - scale
    for column, row, quad in tree.parts(inside.root, inside.level, level):
        tile = Image.frombytes("L", (side, side), b"".join(rows(quad, level)))
        image.paste(tile, (column * side, row * side))
    return image
