"""The kernel of `collide`: whether two objects touch."""

from sparselife.jit.language import merged
from sparselife.searches.reactions.board import Padded, fingerprint, placed, stepped


def contact(first: Padded, second: Padded, x: int, y: int) -> int:
    """Return the fingerprint of two shapes, if together they go on otherwise than apart; or 0."""
    ours, theirs = placed(first, 0, 0), placed(second, x, y)
    differing = stepped(ours | theirs) ^ (stepped(ours) | stepped(theirs))
    return fingerprint(ours | theirs) if merged(differing) else 0
