"""The board that the user is working on, and its past."""
