"""A score's key that was pressed while the cursor was still in the correction field: "sugar5"."""

import re
from collections.abc import Sequence

from shelftalk.core.question import Question
from shelftalk.data.listings.product import runs
from shelftalk.data.listings.tokens import key
from shelftalk.lifecycle.review.abbreviations import is_english


def without_stray_keys(correction: str, texts: Sequence[str], question: Question) -> str:
    """`texts` are what the rater was shown. A word that they have, such as "D3", stays as it is."""
    known = {run for text in texts for run in runs(text)}
    keys = "".join(choice.key for choice in question.choices)
    # The key may be there several times, as pressing it seemed to do nothing.
    pressed = re.compile(rf".*?(?P<key>[{keys}])(?P=key)*", re.IGNORECASE)

    def is_word(text: str) -> bool:
        return key(text) in known or is_english(key(text))

    words = correction.split()
    for at, word in enumerate(words):
        match = pressed.fullmatch(word)
        if not match or key(word) in known or is_english(word.lower()):
            continue
        # After "bag", a pressed G makes "bagg": the longest word is the one that was meant.
        stems = [word[:end] for end in reversed(range(match.start("key"), len(word)))]
        meant = next((stem for stem in stems if is_word(stem) and not stem.isdigit()), None)
        if meant:
            words[at] = meant
        elif len(word) == 1 and at == len(words) - 1:  # the key alone, at the end
            words[at] = ""
    return " ".join(filter(None, words))
