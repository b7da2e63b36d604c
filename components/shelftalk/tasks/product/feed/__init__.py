"""From the title of a product to that of each of its offers, for a Merchant Center feed."""
