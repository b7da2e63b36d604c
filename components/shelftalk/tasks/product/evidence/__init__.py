"""What a product's listings agree on. The fact check and the systems both start from it."""
