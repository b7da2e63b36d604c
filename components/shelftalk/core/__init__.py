"""The types that the rest is built on: `Task`, `System`, `Model` and their results."""
