"""Running scenes: the one loop, its traces, and samples of the surface."""
