"""The six systems of Walmart's eBERT paper."""
