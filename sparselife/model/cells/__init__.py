"""A set of live cells that stays small, however many or far apart they are."""

from sparselife.model.cells.cellset import EMPTY, Cells

__all__ = ["EMPTY", "Cells"]
