"""The front ends: the command line, the shell and the viewport, with their streams and signals."""
