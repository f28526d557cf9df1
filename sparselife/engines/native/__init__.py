"""Engines whose inner loops are compiled for this machine at run time. They need `[fast]`.

`kernels/` holds the loops, in a subset of Python. `translate` turns that into LLVM's language,
`compiler` turns that into machine code, and `dense`, `tiles` and `store` call it.
"""
