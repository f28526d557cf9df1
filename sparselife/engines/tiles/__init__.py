"""The engine that steps only the tiles in which something happens, and its kernels.

From the bottom up: `grid` stores the tiles, `visit` steps one, `rounds` steps all that are awake,
`ships` lifts lone ships off them, `kernel` takes cells in and out, and `engine` drives it.
"""
