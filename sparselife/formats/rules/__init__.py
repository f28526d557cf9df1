"""Golly's `.rule` files. They come from strangers, so all that they can ask for has a limit."""
