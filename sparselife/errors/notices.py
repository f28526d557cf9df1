"""Warnings: the work was done, but perhaps not as the user expects."""

from typing import NamedTuple

from sparselife.errors.remedies import Remedy


class Notice(NamedTuple):
    cause: str
    remedy: Remedy | None = None
