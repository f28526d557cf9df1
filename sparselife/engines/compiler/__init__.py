"""Compiles kernels for this machine, at run time. It needs the extra `fast`.

`language` says what a kernel may use, `translate` turns that into LLVM's language, `machine_code`
turns that into callable functions, and `loader` starts all this only when a kernel is wanted.
"""
