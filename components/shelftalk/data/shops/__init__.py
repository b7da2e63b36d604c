"""One module for each shop's export. Its `products` puts the rows together, as a variant leans on its product."""
