"""Labels that a language model drafts: which products to ask about, asking, and checking the replies."""
