"""The engine that steps only the tiles in which something happens, and its kernels."""
