"""eBERT: a BERT trained further on product descriptions."""
