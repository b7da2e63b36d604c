"""`ebert-fusion`: a pointer network on a summary of the listings."""
