"""An amount, whichever way its unit is written."""

import re

from shelftalk.tasks.product.evidence.words import Word

_NUMBER = re.compile(r"[\d.]+")


def amount_key(word: Word) -> str:
    """The same for "28 ct" and "28 Count". It is empty for a word that is no amount."""
    return " ".join([*_NUMBER.findall(word.form), word.unit]) if word.unit else ""
