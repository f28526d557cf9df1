"""What LLVM does for us: it makes machine code of a kernel, and links it."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

import llvmlite.binding as llvm

from sparselife.jit.language import Variant


def object_code(kernel: ModuleType, variant: Variant) -> bytes:
    """Return the kernel as an object file for this machine."""
    from sparselife.jit.translate import translate

    machine = _target_machine()
    module = llvm.parse_assembly(translate(kernel, variant))
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = tuning.loop_unrolling = False  # the kernels bring their own vectors
    passes = llvm.create_pass_builder(machine, tuning)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def link(code: bytes) -> Callable[[str], int]:
    """Gives the address of each symbol. The code lasts as long as this function does."""
    llvm.check_jit_execution()  # where the system forbids it, a call would crash the process
    linker = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
    linker.add_object_file(llvm.ObjectFileRef.from_data(code))
    linker.finalize_object()
    return lambda name: int(linker.get_function_address(name))


def processor() -> str:
    return f"{llvm.get_process_triple()} {llvm.get_host_cpu_name()} {_features()}"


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
