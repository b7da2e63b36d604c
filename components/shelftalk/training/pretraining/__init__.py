"""eBERT: an encoder trained further on product descriptions."""
