"""Small tools that know nothing of Life."""
