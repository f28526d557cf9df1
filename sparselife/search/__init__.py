"""Finding patterns. A search is a `runner.Search`: it hands out tasks, and takes their results."""
