"""What the tasks on sellers' listings share: tokens, and what one product's listings agree on."""
