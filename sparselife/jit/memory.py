"""Memory for kernels."""

import ctypes
import mmap
from array import array
from contextlib import suppress
from typing import Any

from sparselife.errors import EngineUnavailable

_LARGE = 2 << 20
_ZERO = array("q", [0])


def zeroed(ctype: Any, count: int, is_sparse: bool = False) -> Any:
    """Return an array whose pages cost nothing until used. A sparse one has small pages."""
    size = ctypes.sizeof(ctype) * count
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    try:
        pages = mmap.mmap(-1, size, **private)
    except (OSError, OverflowError) as error:
        raise EngineUnavailable from error  # the system's limit, which another engine may keep to
    if size >= _LARGE and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # huge pages mean far fewer faults, where the system offers it
            pages.madvise(mmap.MADV_NOHUGEPAGE if is_sparse else mmap.MADV_HUGEPAGE)
    return (ctype * count).from_buffer(pages)


def words(count: int) -> "array[int]":
    """Return zeroed words for what lasts only one call: quicker to make than `zeroed`."""
    return _ZERO * count


def address(words: "array[int]") -> int:
    return words.buffer_info()[0]


def holding(ctype: Any, data: bytes) -> Any:
    """Return a small array with these bytes in it."""
    return (ctype * (len(data) // ctypes.sizeof(ctype))).from_buffer_copy(data)
