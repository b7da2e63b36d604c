"""Pieces of regular expressions that work in any script."""

LETTER = r"[^\W\d_]"
WORD_START = r"(?<![^\W_])"  # no letter or digit comes before
WORD_END = r"(?![^\W_])"  # no letter or digit follows
NOTHING = "(?!)"  # never matches, as a list of no alternatives should not
