"""Compiles kernels for this machine, at run time. It needs the extra `fast`.

`language` says what a kernel may use, and `translate`, by way of `statements` and `expressions`,
turns that into LLVM's language. `machine_code` makes callable functions of it, and `loader` starts
all this only when a kernel is wanted.
"""
