"""Text to pattern and back, one module a format. `reading` tells them apart by content."""
