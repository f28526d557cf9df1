"""Starts the compiler only when a kernel is wanted, and keeps what it made."""

import os
from _thread import allocate_lock
from collections import defaultdict
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from typing import Any

from sparselife.errors import CompilerBroken
from sparselife.model.rules.rule import Rule

# Seconds: more than with a warm cache, so that no small job pays a second to fill a cold one.
_COMPILER_START = 0.08
_NEXT_KERNEL = 0.04
_LEAST_WAIT = 0.002

_lock = allocate_lock()  # LLVM's global context serves one thread at a time
building = allocate_lock()  # held while an engine's modules are imported and it is built
_loaded: dict[tuple[str, Rule], Any] = {}
_done_without: defaultdict[Rule, float] = defaultdict(float)  # seconds in Python's own engines

if hasattr(os, "register_at_fork"):
    # A child has no other threads, so a lock or an import that one of them held would never end.
    for _each in (_lock, building):  # a fork takes them from the last to the first
        os.register_at_fork(
            before=_each.acquire, after_in_parent=_each.release, after_in_child=_each.release
        )


def compiled(name: str, rule: Rule) -> Any:
    """The entry points of the kernel in the module of this name."""
    with _lock:
        if (name, rule) not in _loaded:
            try:
                from sparselife.jit.cache import compile_kernel

                _loaded[name, rule] = compile_kernel(name, rule)
            except (ImportError, OSError, RuntimeError) as error:
                _loaded[name, rule] = error
    if isinstance(error_or_kernel := _loaded[name, rule], Exception):
        raise CompilerBroken from error_or_kernel
    return _loaded[name, rule]


@cache
def has_compiler() -> bool:
    return find_spec("llvmlite") is not None


def works() -> bool:
    """As far as is known without starting it."""
    return has_compiler() and not any(isinstance(each, Exception) for each in _loaded.values())


def expected_wait(name: str, rule: Rule) -> float:
    """Seconds that `compiled` may take, less what doing without has cost this process already.

    Many short jobs repay the start together, though none of them would alone.
    """
    if (name, rule) in _loaded:
        return 0
    return max(_LEAST_WAIT, (_NEXT_KERNEL if _loaded else _COMPILER_START) - _done_without[rule])


def note_time_without(rule: Rule, seconds: float) -> None:
    _done_without[rule] += seconds


def compile_in_background(name: str, rule: Rule) -> None:
    import threading

    def work() -> None:
        with suppress(CompilerBroken):  # the caller is doing without it already
            compiled(name, rule)

    if not _lock.locked():
        threading.Thread(target=work).start()
