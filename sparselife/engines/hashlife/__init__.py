"""Gosper's HashLife: `engine` picks the leaps, and a Python or native store remembers squares."""
