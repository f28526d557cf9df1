"""The inner loops. They are compiled, never run as Python: `language` says what they may use."""
