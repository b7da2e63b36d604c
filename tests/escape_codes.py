import unicodedata

# A window's title, a cleared screen by ESC and by C1, a line written over, and text from right to left.
CODES = "\x1b]0;owned\x07\x1b[2J\x9b2J\r\x08\u202e\u2067"
OVERRIDES = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def codes_in(text):
    found = {c for c in text if unicodedata.category(c) in ("Cc", "Cs") or unicodedata.bidirectional(c) in OVERRIDES}
    return found - {"\n", "\t"}
