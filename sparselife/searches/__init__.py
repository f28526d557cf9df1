"""Finding patterns. A long search is a `runner.Search`, which hands out tasks for workers."""
