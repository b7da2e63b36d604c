"""The word lists that shortening needs: those of phrases.yaml, joined with a model's lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from shelftalk.text.grammar import plural
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.phrase_lists import phrase_lists
from shelftalk.text.readings.words import SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY
from shelftalk.text.word_frequencies import frequencies

_WAYS_TO_SELL = (SOLD_BY_THE_POUND, SOLD_INDIVIDUALLY)
# Zipf values: 3 is once in a million words, and 4 is ten times that.
_RARE_BELOW = 3.0
_EVERYDAY_FROM = 4.2
_last_vocabulary: "Vocabulary | None" = None


class Finder:
    """Finds listed phrases among a title's words."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._by_first_word: dict[str, list[list[str]]] = defaultdict(list)
        for words in sorted(map(str.split, set(phrases)), key=lambda words: (-len(words), words)):
            if words:
                self._by_first_word[words[0]].append(words)

    def longest_at(self, texts: list[str], at: int) -> int:
        """The length of the longest phrase that starts at this word, or 0."""
        for words in self._by_first_word.get(texts[at], ()):
            if texts[at : at + len(words)] == words:
                return len(words)
        return 0

    def find(self, texts: list[str]) -> Iterator[range]:
        for at, word in enumerate(texts):
            if word in self._by_first_word and (length := self.longest_at(texts, at)):
                yield range(at, at + length)


class Vocabulary:
    def __init__(self, lexicon: Lexicon) -> None:
        lists = phrase_lists()
        self.lexicon = lexicon
        self.lists = lists
        self.nouns = lexicon.kind_forms | lexicon.used_up_forms | _with_plurals(lists.nouns)
        self.accessories = _with_plurals(lists.accessories)
        self.colors = frozenset((*lexicon.colors, *lexicon.terms.finishes, "brass", "copper", "nickel"))
        self.varieties = self.colors.union(
            lists.varieties, lists.flavors, lists.audiences, lists.sizes, lexicon.terms.attributes
        )
        self.sales_talk = lists.sales_talk | {*lexicon.filler}
        self.descriptions = lists.descriptions | ({*lexicon.marketing} - self.nouns - self.sales_talk)
        self.unwanted = lists.unwanted | lexicon.avoided_forms.keys()
        self.unit_names = {form: name for name in lexicon.units for form in (name, plural(name))}
        self.unit_names |= {name: name for name in lexicon.spoken_measures}
        self.units = Finder(self.unit_names)
        listed = lists.compounds.union(lists.closing_nouns, _WAYS_TO_SELL, lexicon.diet_forms)
        listed |= self.sales_talk | self.descriptions | self.varieties
        self.compounds = Finder(phrase for phrase in listed if " " in phrase)

    def is_rare(self, word: str) -> bool:
        """Such a word is most often a name: of a model, a brand or a drug."""
        return word.isalpha() and word not in frequencies("en", _RARE_BELOW)

    def is_everyday(self, word: str) -> bool:
        return frequencies("en", _RARE_BELOW).get(word.removesuffix("'s"), 0) >= _EVERYDAY_FROM


def vocabulary_of(lexicon: Lexicon) -> Vocabulary:
    """The same one as last time if it can be, as it takes longer to build than many titles take to shorten."""
    global _last_vocabulary
    vocabulary = _last_vocabulary  # another thread may replace it
    if vocabulary is None or vocabulary.lexicon is not lexicon:
        vocabulary = Vocabulary(lexicon)
        _last_vocabulary = vocabulary
    return vocabulary


def _with_plurals(nouns: frozenset[str]) -> frozenset[str]:
    return nouns | {plural(noun) for noun in nouns}
