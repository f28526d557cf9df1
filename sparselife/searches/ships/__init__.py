"""Finding spaceships row by row.

The method is David Eppstein's ("Searching for spaceships", 2000). `strip` lays the rows of all a
ship's phases in one sequence, in which each row depends on only a few before it. `kernel` walks
the tree of such sequences, and gets the rows that may come next from `sets` or, for wide ships,
from `columns`. `frontier` cuts the tree into branches and deepens them in rounds, and `search`
tries one width and symmetry after another.
"""
