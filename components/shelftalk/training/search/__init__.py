"""A random search for a system's settings, each trial scored by cross-validation."""
