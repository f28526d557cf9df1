"""Telling the objects on a board apart, following each on its own, and naming it."""
