"""Compiles kernels for this machine, at run time. It needs llvmlite.

`language` says what a kernel may use, and `translate`, by way of `statements` and `expressions`,
turns that into LLVM's language. `backend` compiles and links it, `machine_code` keeps the result,
and `shortcut` runs what was kept without starting LLVM. `loader` starts all this only when a kernel
is wanted.
"""
