"""`consensus`, which needs no training."""
