"""The interactive prompt."""

from sparselife.ui.shell.prompt import Shell

__all__ = ["Shell"]
