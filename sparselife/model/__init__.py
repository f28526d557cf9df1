"""Immutable values, and pure functions of them. Nothing here advances a cell."""
