"""What a user can ask for: each is one function from a board to a `Result`.

A command and the Python API both call these. They print nothing and keep nothing.
"""
