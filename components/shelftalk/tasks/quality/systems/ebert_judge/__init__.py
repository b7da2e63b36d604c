"""`ebert-judge`: the eBERT encoder with the paper's features. It also names the issues."""
