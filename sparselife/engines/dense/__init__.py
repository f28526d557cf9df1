"""Engines that step every cell of a rectangle, alive or not."""
