"""Colours that run from one to another."""

from sparselife.model.rules.rule import Colour


def gradient(first: Colour, last: Colour, states: int) -> dict[int, Colour]:
    """Over the states from 1 up."""

    def colour(step: int) -> Colour:
        red, green, blue = (
            a + (b - a) * step // max(1, states - 2) for a, b in zip(first, last, strict=True)
        )
        return red, green, blue

    return {state: colour(state - 1) for state in range(1, states)}
