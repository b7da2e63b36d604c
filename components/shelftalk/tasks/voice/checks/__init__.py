"""The fact check that every spoken title passes."""
