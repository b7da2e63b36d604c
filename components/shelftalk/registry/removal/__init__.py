"""What `prune` asks of MLflow: who uses a version, and deleting it with its files."""
