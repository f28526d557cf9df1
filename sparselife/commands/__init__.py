"""The command language. The prompt, `-c`, scripts, pipes and the viewport share one `execute`."""
