"""What a kernel is given by the rule that it is compiled for."""

from typing import Any

from sparselife.jit.language import Given

# next_state(above, level, below): each a tuple with a line for every plane; see `views.Lines`.
next_state: Any = Given("next_state")
# in_any_plane(planes): a tuple of them, joined with `|`.
in_any_plane: Any = Given("in_any_plane")
# next_square(rows): one generation of a square, a row to a lane; but its rim comes out wrong.
next_square: Any = Given("next_square")

PLANES: Any = Given("planes")
IS_MIRRORED: Any = Given("is_mirrored")  # it makes no difference if above and below are swapped
PATCH_SIDE: Any = Given("patch_side")  # see `circuits/patches.py`
IS_LOOKED_UP: Any = Given("is_looked_up")  # then there is no `next_state` and no `next_square`

TALLY_BITS: Any = Given("tally_bits")  # enough for any wide tally or state, and a sign
Tallies: Any = Given("Tallies")  # a vector of 32 of those
