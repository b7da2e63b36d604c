"""What the Overview page shows, as plain data. Reading it takes no lock, and tells no rater about an open round."""
