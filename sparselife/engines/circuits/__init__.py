"""Rules as logic gates, which step as many cells at once as their operands have bits."""
