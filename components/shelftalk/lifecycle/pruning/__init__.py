"""Finding the versions that nothing needs, and freeing their space."""
