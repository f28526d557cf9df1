"""Conway's Game of Life. The names in `__all__` are the public API; all else is private."""

from typing import TYPE_CHECKING

from sparselife.errors import LifeError
from sparselife.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from sparselife.api import Analysis, Census, Life, analyze, census

__all__ = ["Analysis", "Census", "Life", "LifeError", "analyze", "census"]


def __getattr__(name: str) -> object:
    # On first use, because every start of the command passes through this module.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from sparselife import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
