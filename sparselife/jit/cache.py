"""Kernels as callable machine code: compiled once for each rule, and kept in the cache folder."""

import ctypes
import sys
from contextlib import suppress
from importlib import import_module
from importlib.util import source_hash  # Python's own check of its caches; `hashlib` starts slowly
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import llvmlite

from sparselife.jit import elf_loader
from sparselife.jit.language import entry_points, symbol
from sparselife.model.rules.rule import Rule
from sparselife.support import paths

_DIGEST_BYTES = len(source_hash(b""))


def compile_kernel(name: str, rule: Rule) -> SimpleNamespace:
    """The entry points of the module of this name, as attributes."""
    kernel = import_module(name)
    path = paths.cache_file(f"{name.rpartition('.')[2]}-{_fingerprint(kernel, rule)}.kernel")
    code = _read_checked(path)
    if code is None:
        code = _backend().object_code(kernel, rule)
        with suppress(OSError):  # without a cache, the next process compiles again
            paths.write_own(path, [_digest(path, code), code])
    return linked(kernel, code)


def linked(kernel: ModuleType, code: bytes) -> SimpleNamespace:
    address_of = elf_loader.link(code) or _backend().link(code)
    functions = SimpleNamespace(address_of=address_of)  # which keeps the code in memory
    for function in entry_points(kernel):
        *arguments, result = map(_ctype, function.__annotations__.values())
        address = address_of(symbol(function))
        setattr(functions, function.__name__, ctypes.CFUNCTYPE(result, *arguments)(address))
    return functions


def _ctype(hint: Any) -> Any:
    if hint is None or hint in (int, bool):
        return hint and ctypes.c_int64
    return ctypes.POINTER(hint) if issubclass(hint, ctypes.Structure) else ctypes.c_void_p


def _backend() -> ModuleType:
    """Imported only when it is needed."""
    from sparselife.jit import backend

    return backend


def _fingerprint(kernel: ModuleType, rule: Rule) -> str:
    """Changes with everything that the machine code depends on."""
    processor = elf_loader.processor() or _backend().processor()
    machine = f"{rule.key} {llvmlite.__version__} {sys.platform} {sys.maxsize} {processor}".encode()
    engines = Path(__file__).parents[1] / "engines"
    shared = [
        path
        for each in ("circuits", "../jit", "dense", "tiles", "hashlife")
        for path in engines.glob(f"{each}/*.py")
    ]
    sources = map(Path.read_bytes, [Path(kernel.__file__ or ""), *sorted(shared)])
    return source_hash(b"".join([machine, *sources])).hex()


def _digest(path: str, code: bytes) -> bytes:
    return source_hash(Path(path).name.encode() + code)


def _read_checked(path: str) -> bytes | None:
    """Damaged machine code would crash the process, so each file starts with a checksum."""
    try:
        data = paths.read_own(path)
    except OSError:
        return None
    digest, code = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
    return code if digest == _digest(path, code) else None
