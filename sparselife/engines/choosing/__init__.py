"""Which engine has the cells next: what each `offers`, the `measurements` so far, and the pure
`choice` between them. The `scheduler` keeps the records."""
