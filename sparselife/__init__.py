"""Conway's Game of Life. The names in `__all__` are the public API; all else is private."""

from typing import TYPE_CHECKING

from sparselife.errors import LifeError
from sparselife.version import VERSION as __version__  # noqa: F401

if TYPE_CHECKING:
    from sparselife.api.findings import (
        Analysis,
        Census,
        analyze,
        catalyze,
        census,
        collide,
        conduit,
        predecessor,
        search,
        stabilize,
        synthesize,
    )
    from sparselife.api.life import Life
    from sparselife.api.pattern import Pattern

__all__ = [
    "Analysis",
    "Census",
    "Life",
    "LifeError",
    "Pattern",
    "analyze",
    "catalyze",
    "census",
    "collide",
    "conduit",
    "predecessor",
    "search",
    "stabilize",
    "synthesize",
]


def __getattr__(name: str) -> object:
    # On first use, because every start of the command passes through this module.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    module = name.lower() if name in ("Life", "Pattern") else "findings"
    return getattr(import_module(f"sparselife.api.{module}"), name)


def __dir__() -> list[str]:
    return [*globals(), *__all__]
