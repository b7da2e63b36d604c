"""One module for each kind of file. Its `read` gives the `Cells` of a file, which are never in memory at once."""
