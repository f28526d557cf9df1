"""Where patterns come from and go to: the library, files, and the kept drawing."""
