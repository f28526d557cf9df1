"""The command language: text to tokens, tokens to calls, and what could come next."""
