"""What a refresh works out: what changed in a catalog, and whether that is a reason to train again."""
