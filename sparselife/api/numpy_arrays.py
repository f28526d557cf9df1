"""Arrays as Python's users give and get them. NumPy is imported only with this module."""

try:
    import numpy as np
except ImportError as error:
    raise ImportError("arrays need NumPy, which is not installed") from error
from numpy.typing import ArrayLike, NDArray

from sparselife.errors import LifeError
from sparselife.formats import limits
from sparselife.model.cells import EMPTY, Cells, arrays
from sparselife.model.geometry import Box
from sparselife.model.rules.rule import Rule

_MOST_ELEMENTS = 1 << 30


def cells_in(array: ArrayLike, rule: Rule) -> tuple[Cells, Box]:
    """And the array's own box."""
    try:
        given = np.asarray(array)
    except ValueError:
        raise LifeError("the array's rows are not all of one length") from None
    if given.ndim != 2:
        raise LifeError(f"an array of cells has two dimensions, not {given.ndim}")
    box = Box.at(0, 0, given.shape[1], given.shape[0])
    if not given.size:
        return EMPTY, box
    if given.dtype.kind not in "buif":
        raise LifeError(f"an array of cells holds numbers, not {given.dtype}")
    is_in_range = given.min() >= 0 and given.max() <= rule.states - 1
    if not is_in_range or not np.array_equal(states := given.astype(np.uint8), given):
        raise LifeError(f"in {rule}, an array holds whole numbers from 0 to {rule.states - 1}")
    return arrays.from_array(states), box


def array_of(cells: Cells, box: Box | None) -> NDArray[np.uint8]:
    if box is None:
        return np.zeros((0, 0), np.uint8)
    limits.check_area(cells, box, "an array", _MOST_ELEMENTS)
    return arrays.to_array(cells, box)
