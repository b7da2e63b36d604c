"""What a refresh works out: whether an export is sound, what changed in it, and whether to train again."""
