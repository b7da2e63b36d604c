"""What every part needs, and what knows nothing of titles: errors, settings, progress and batches."""
