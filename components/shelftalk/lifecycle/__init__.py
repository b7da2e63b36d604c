"""What happens to a version after training: review, the gate, loading it for use, and refresh."""
