"""The parts of `ebert-pointer` that are particular to spoken titles."""
