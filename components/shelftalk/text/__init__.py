"""One normalizer of words, amounts and units, and the facts that a title states."""
