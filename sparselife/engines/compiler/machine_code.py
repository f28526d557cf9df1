"""Kernels as callable machine code: compiled once for each rule, and kept in the cache folder."""

import ctypes
from contextlib import suppress
from importlib import import_module
from importlib.util import source_hash  # Python's own check of its caches; `hashlib` starts slowly
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from sparselife.engines.compiler.language import entry_points, symbol
from sparselife.model.rules.rule import Rule
from sparselife.support import paths

_DIGEST_BYTES = len(source_hash(b""))


def compile_kernel(name: str, rule: Rule) -> SimpleNamespace:
    """The entry points of the module of this name, as attributes."""
    llvm.check_jit_execution()  # where the system forbids it, a call would crash the process
    kernel = import_module(name)
    path = paths.cache_file(f"{name.rpartition('.')[2]}-{_fingerprint(kernel, rule)}.kernel")
    code = _read_checked(path)
    if code is None:
        code = object_code(kernel, rule)
        with suppress(OSError):  # without a cache, the next process compiles again
            paths.make_folder_for(path)
            paths.write_atomically(path, [_digest(path, code), code])
    return linked(kernel, code)


def linked(kernel: ModuleType, code: bytes) -> SimpleNamespace:
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    functions = SimpleNamespace(linker=linker)  # which owns the code
    for function in entry_points(kernel):
        *arguments, result = map(_ctype, function.__annotations__.values())
        address = linker.get_function_address(symbol(function))
        setattr(functions, function.__name__, ctypes.CFUNCTYPE(result, *arguments)(address))
    return functions


def _ctype(hint: Any) -> Any:
    if hint is None or hint in (int, bool):
        return hint and ctypes.c_int64
    return ctypes.POINTER(hint) if issubclass(hint, ctypes.Structure) else ctypes.c_void_p


def object_code(kernel: ModuleType, rule: Rule) -> bytes:
    from sparselife.engines.circuits.for_kernels import given_by
    from sparselife.engines.compiler.translate import translate

    machine = _target_machine()
    module = llvm.parse_assembly(translate(kernel, given_by(rule)))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False  # the kernels bring their own vectors
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(llvm.get_host_cpu_name(), _features(), jit=True)


def _features() -> str:
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # LLVM cannot tell on every platform; the processor's name then decides
        return ""


def _fingerprint(kernel: ModuleType, rule: Rule) -> str:
    """Changes with everything that the machine code depends on."""
    facts = rule.key, llvmlite.__version__, llvm.get_process_triple(), llvm.get_host_cpu_name()
    machine = " ".join(map(str, (*facts, _features()))).encode()
    engines = Path(__file__).parents[1]
    shared = [
        path
        for each in ("circuits", "compiler", "kernels")
        for path in engines.glob(f"{each}/*.py")
    ]
    sources = map(Path.read_bytes, [Path(kernel.__file__ or ""), *sorted(shared)])
    return source_hash(b"".join([machine, *sources])).hex()


def _digest(path: str, code: bytes) -> bytes:
    return source_hash(Path(path).name.encode() + code)


def _read_checked(path: str) -> bytes | None:
    """Damaged machine code would crash the process, so each file starts with a checksum."""
    try:
        data = Path(path).read_bytes()
    except OSError:
        return None
    digest, code = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
    return code if digest == _digest(path, code) else None
