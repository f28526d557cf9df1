"""The rule families, and in `notations/` the ways in which people write them."""
