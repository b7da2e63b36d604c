"""Words in the style of the Penn Treebank, and back."""

import re
from collections.abc import Sequence

from nltk.tokenize import TreebankWordTokenizer

from shelftalk.text.clean import TRADEMARK
from shelftalk.text.lexicon import Lexicon

# The space before an ending that the Treebank makes a word, as in "libby 's".
_CLITIC = re.compile(r" (?=(?:'(?:s|m|d|ll|re|ve)?|n't)(?: |$))")


class Treebank:
    def __init__(self, lexicon: Lexicon) -> None:
        spellings = {form.split()[0].lower() for name, unit in lexicon.units.items() for form in (name, *unit.written)}
        units = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        # Whole words are all that these systems can copy, so "8pk/12oz" has to come apart.
        before_a_unit = rf"(?<=\d)-?(?=(?:{units})\b)"
        around_a_slash = r"(?<=[a-z])(?=/)|(?<=[a-z]/)"  # only after a letter, so "1/2" stays whole
        self._joints = re.compile(f"{before_a_unit}|{around_a_slash}|{TRADEMARK}")
        self._tokenizer = TreebankWordTokenizer()

    def split(self, text: str) -> list[str]:
        words: list[str] = self._tokenizer.tokenize(self._joints.sub(" ", text.lower()))
        return words

    def join(self, words: Sequence[str]) -> str:
        return _CLITIC.sub("", " ".join(words))
