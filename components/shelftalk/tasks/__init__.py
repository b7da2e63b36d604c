"""One folder for each task, and the table that lists them."""
