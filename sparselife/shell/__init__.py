"""The interactive prompt."""

from sparselife.shell.prompt import Shell

__all__ = ["Shell"]
