"""The errors that a user can cause and mend. Anything else that escapes is a bug."""


class LifeError(Exception):
    """Something cannot be done. The message names the cause and, if there is one, the remedy."""


class PatternError(LifeError):
    """A fault at a known place in a pattern's text."""

    def __init__(self, cause: str, line: int, column: int = 1) -> None:
        super().__init__(f"line {line}, column {column}: {cause}")


class OutOfRoom(LifeError):
    """An engine cannot start, or cannot hold the pattern. It keeps its last generation."""
