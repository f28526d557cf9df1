"""The command language. The prompt, `-c`, scripts, pipes and the viewport share one `execute`."""

# Importing these fills the table.
from sparselife.commands.handlers import edits, files, meta, questions, reports, scripting, stepping

__all__ = ["edits", "files", "meta", "questions", "reports", "scripting", "stepping"]
