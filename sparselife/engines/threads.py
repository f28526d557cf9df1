"""Sharing a large step among the cores. Kernels run without the interpreter's lock."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

_MOST = 16  # more would wait for memory
_is_alone = ContextVar("is_alone", default=False)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available() -> int:
    """Return how many threads a step may use here."""
    return 1 if _is_alone.get() else min(cores(), _MOST)


@contextmanager
def alone() -> Iterator[None]:
    """Keep steps to this thread, as the other cores have work of their own."""
    token = _is_alone.set(True)
    try:
        yield
    finally:
        _is_alone.reset(token)


def share(work: Callable[[int], object], parts: int) -> None:
    """Call `work` with each number below `parts`, all at once, and wait for them."""
    others = [_helpers().submit(work, part) for part in range(1, parts)]
    try:
        work(0)
    finally:  # the others may be using memory that the caller is about to let go
        for each in others:
            each.result()


@cache
def _helpers() -> ThreadPoolExecutor:
    from concurrent.futures import ThreadPoolExecutor

    if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
        os.register_at_fork(after_in_child=_helpers.cache_clear)
    return ThreadPoolExecutor(_MOST)
