"""A voice title within a number of words."""
