"""Finding patterns."""
