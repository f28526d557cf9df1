"""The ways in which a symmetric pattern can lie in a box."""

from typing import NamedTuple

from sparselife.errors import LifeError
from sparselife.model.geometry import Box, Cell
from sparselife.model.symmetry import Symmetry, fitted
from sparselife.model.transform import Transform


class Framing(NamedTuple):
    box: Box
    turns: frozenset[Transform]  # and mirrors, about its middle, which leave the pattern as it is

    def first_image(self, cell: Cell, turns: frozenset[Transform]) -> Cell:
        """One cell that stands for all those which these turns take to each other."""
        across, down = self.box.left + self.box.right, self.box.top + self.box.bottom
        # In half cells, since the middle may lie between two.
        from_middle = 2 * cell[0] - across, 2 * cell[1] - down
        x, y = min(turn.each([from_middle])[0] for turn in turns)
        return (x + across) // 2, (y + down) // 2


def framings(box: Box, symmetry: Symmetry, movement: Cell) -> list[Framing]:
    """A symmetry's name does not say which way its mirror lies, so there may be two."""
    if symmetry.shape:
        raise LifeError(f"{symmetry.name} is a shape of soup, not a symmetry")
    found: list[Framing] = []
    fault = None
    for turns, parities in symmetry.orientations():
        if all(turn.each([movement]) == [movement] for turn in turns):
            try:
                found.append(Framing(fitted(box, parities), turns))
            except LifeError as too_small:
                fault = too_small
    if not found:
        raise fault or LifeError(
            "what moves by {}, {} cannot have the symmetry {}; a ship can only be mirrored along "
            "its path".format(*movement, symmetry.name)
        )
    return list(dict.fromkeys(found))
