"""What a `Recorder` can do much sooner while the tile engine has its cells."""

import ctypes
from array import array
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from sparselife import jit
from sparselife.analysis import kernel
from sparselife.analysis.orbit import Object
from sparselife.engines.stepper import Recorder
from sparselife.engines.tiles.engine import Tiles
from sparselife.jit import memory
from sparselife.model.cells import Cells, block

# For each engine, two sets of cells, tile by tile. They are empty between calls.
_LAYERS: WeakKeyDictionary[Tiles, list[Any]] = WeakKeyDictionary()


def run_until_periodic(run: Recorder, most: int) -> None:
    """Run to about where the population starts to repeat, unless another engine has the cells."""
    if isinstance(tiles := run.engine, Tiles):
        populations = memory.words(most + 1)
        made = _kernel(tiles).until_periodic(tiles.plane, most, memory.address(populations))
        tiles.was_advanced()
        run.populations += populations[:made]


def clusters(run: Recorder, span: int) -> list[Object] | None:
    """Return `separation.clusters`; or None, with the run where it was."""
    if not isinstance(tiles := run.engine, Tiles):  # it steps a torus, as copies on the plane
        return None
    plane, compiled, populations = tiles.plane, _kernel(tiles), memory.words(span + 1)
    layers, rows = _LAYERS.get(tiles), block.SIDE * (plane.capacity + 1)
    if not layers or len(layers[0]) != rows:
        layers = _LAYERS[tiles] = [memory.zeroed(ctypes.c_uint32, rows) for _ in range(2)]
    states = tiles.cells().states() if tiles.config.rule.states > 2 else None
    if compiled.trace(plane, span, memory.address(populations), *layers) < span:
        del _LAYERS[tiles]
        age = run.age  # the tiles ran out on the way, so go back by starting again
        run.start(run.first).record(age)
        return None
    tiles.was_advanced()
    run.populations += populations[:span]
    size = compiled.finish_trace(plane, layers[1])
    stack, out = memory.words(3 * size + 3), memory.words(5 * size + 1)
    end = compiled.list_clusters(plane, *layers, memory.address(stack), memory.address(out))
    found, start, (left, top) = [], 0, tiles.corner
    while start < end:
        x, y, count = out[start : start + 3]
        start += 3 + 2 * count
        if count:
            dx, dy, shape, _ = _object(out[start - 2 * count : start].tobytes())
            found.append(Object(left + x + dx, top + y + dy, shape))
    if not states:  # the kernel lists only where the cells are
        return found
    return [Object.of(Cells.compact({cell: states[cell] for cell in each.cells})) for each in found]


@lru_cache(1 << 12)
def _object(positions: bytes) -> Object:
    words = array("q", positions)
    return Object.of(Cells.compact(dict.fromkeys(zip(words[0::2], words[1::2], strict=True), 1)))


def _kernel(tiles: Tiles) -> Any:
    return jit.compiled(kernel.__name__, tiles.config.rule)
