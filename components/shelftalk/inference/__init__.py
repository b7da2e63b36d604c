"""Running a model over a file: streaming, the cache of titles, and executors."""
