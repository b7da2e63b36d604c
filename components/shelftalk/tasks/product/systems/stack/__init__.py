"""`stack`: the eBay paper's stack decoder."""
