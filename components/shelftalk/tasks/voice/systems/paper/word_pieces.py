"""BERT's word pieces, joined back into the words they came from."""

import re
from collections.abc import Sequence

from shelftalk.text.clean import fold

# What the tokenizer has put inside a word.
_JOINTS = re.compile(
    r" ##"  # lib ##by
    r"|(?<=\d) (?=\. \d)|(?<=\d \.) (?=\d)"  # 20 . 5
    r"|(?<=\w) (?=['-])|(?<=\w[ ]-) (?=\w)|(?<=\w ') (?=\w)"  # k - cup, libby ' s
)
_SOURCE_WORD = re.compile(r"[^\W_]+(?:['-][^\W_]+)*'?")


def join_pieces(pieces: Sequence[str], source: str = "") -> list[str]:
    """Words such as "20.5" and "libby's"."""
    return as_in_source(_JOINTS.sub("", " ".join(pieces)).split(), source)


def as_in_source(words: Sequence[str], source: str) -> list[str]:
    """An uncased tokenizer strips accents, so those come back from `source`."""
    spelled = {fold(word): word for word in _SOURCE_WORD.findall(source.lower())}
    restored = []
    for word in words:
        # "kids' tea" and "kid's tea" are both three pieces around an apostrophe.
        owner, apostrophe, rest = word.partition("'")
        if rest and word not in spelled and owner + apostrophe in spelled:
            restored += [spelled[owner + apostrophe], spelled.get(rest, rest)]
        else:
            restored.append(spelled.get(word, word))
    return restored


def repeats_a_trigram(words: Sequence[str]) -> bool:
    trigrams = list(zip(words, words[1:], words[2:], strict=False))
    return len(set(trigrams)) < len(trigrams)
