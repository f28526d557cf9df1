"""The user's board with its history, and the operations on it.

An operation is one function from a board to a `Result`. A command and the Python API both call it.
"""
