"""Memory for kernels."""

import ctypes
import mmap
from typing import Any

from sparselife.errors import OutOfRoom


def zeroed(ctype: Any, count: int) -> Any:
    """An array whose pages cost nothing until they are used."""
    size = ctypes.sizeof(ctype) * count
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    try:
        pages = mmap.mmap(-1, size, **private)
    except (OSError, OverflowError) as error:
        raise OutOfRoom from error
    return (ctype * count).from_buffer(pages)
