"""The standard streams and the signals, under the command line, the shell and the viewport."""
