"""Ways to advance cells. `tally` defines the right answer; the rest give it sooner."""
