"""A voice title within a number of words.

Read fitting.py first. outline.py joins a title's words into phrases and ranks them, and cutting.py chooses among them.
A "tail" is a phrase about the product that opens with a preposition, such as "for dogs".
"""
