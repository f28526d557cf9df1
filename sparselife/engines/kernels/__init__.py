"""The inner loops. They are compiled: `compiler/language.py` says what they may use."""
