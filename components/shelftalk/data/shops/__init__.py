"""One module for each shop's export. Its `products` gives each variant what only its product's row has."""
