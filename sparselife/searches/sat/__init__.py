"""Questions about unknown cells, which a SAT solver answers in a process of its own."""
