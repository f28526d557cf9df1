"""The Python API: `sparselife.__all__`. Each name is a promise, so there are few."""
