"""The pretrained encoder: its files, loading it, and making it smaller."""
