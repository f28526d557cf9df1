"""`analyze`: what a pattern is, or what becomes of it."""
