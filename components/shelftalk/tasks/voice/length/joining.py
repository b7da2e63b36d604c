"""Joins the words that must stay or go together."""

from collections.abc import Callable
from itertools import pairwise

from shelftalk.tasks.voice.length.name import Sort, Word
from shelftalk.tasks.voice.length.vocabulary import Vocabulary
from shelftalk.text.grammar import is_plural

NEGATORS = ("no", "non", "not", "without", "zero")
_DETERMINERS = ("a", "an", "the", "its", "my", "our", "this", "your")
_ENDS_A_SIZE = ("eu", "uk", "us", "narrow", "wide", "long", "regular")
_OF_ANOTHER_THING = ("percent", "calorie", "international unit", "microgram")  # "100 percent cotton"


def join_words(words: list[Word], vocabulary: Vocabulary) -> None:
    for at in range(1, len(words)):
        word = words[at]
        word.joined = word.joined or any(rule(words[at - 1], word, vocabulary) for rule in _RULES)
    _join_quantities(words, vocabulary)
    _join_negated_lists(words, vocabulary)
    _join_codes(words)


def _beside_a_link(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """A link needs the word after it. One such as "and" needs the word before it too."""
    if before.text == "plus" and before.joined and word.part != before.part:
        return False  # it ends a name
    return before.text in _DETERMINERS or before.is_a_link or word.sort == Sort.JOINER


def _is_negated(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """As in "non stick", "latex free" and "battery not included"."""
    return before.text in NEGATORS or word.text == "free" or (word.text == "not" and before.sort == Sort.NOUN)


def _has_an_affix(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """As in "water resistant", "anti fog", "farmer's cheese" and "hand tufted"."""
    if before.part != word.part or word.is_a_link:
        return False
    ends_the_brand = before.sort == Sort.BRAND and before.joined
    is_a_suffix = word.text in vocabulary.lists.suffixes and not ends_the_brand
    is_a_prefix = before.text in vocabulary.lists.prefixes and before.sort != Sort.NUMBER
    is_an_owner = before.text.endswith("'s") and before.sort == Sort.OTHER
    is_a_participle = word.text.endswith("ed") and word.sort == before.sort == Sort.OTHER
    return is_a_suffix or is_a_prefix or is_an_owner or is_a_participle


def _follows_a_label(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """As in "size 8", "size extra small" and "vitamin c"."""
    lists = vocabulary.lists
    is_a_value = word.sort in (Sort.NUMBER, Sort.CODE) or word.text in lists.sizes or word.text == "extra"
    is_a_value |= len(word.text) <= 2 or (before.text == "model" and before.part == word.part)
    return before.text in lists.labels and is_a_value and not word.is_a_link


def _has_a_letter(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """A letter alone is a part of a name: "flying v", "k cup"."""
    if before.part != word.part or word.is_a_link:
        return False
    return (len(word.text) == 1 and word.sort == Sort.OTHER) or (len(before.text) == 1 and before.sort == Sort.OTHER)


def _ends_a_model(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """As in "12 pro max", and "ironwolf pro", where a rare word names the model."""
    endings = vocabulary.lists.model_endings
    is_a_model = before.sort == Sort.CODE or before.text.isdigit() or (before.joined and before.text in endings)
    is_a_model |= before.sort == Sort.OTHER and vocabulary.is_rare(before.text)
    return is_a_model and word.text in endings and before.part == word.part


def _is_one_flavor(before: Word, word: Word, vocabulary: Vocabulary) -> bool:
    """A strawberry banana yogurt is no banana yogurt, and coconut water is no water."""
    flavors = vocabulary.lists.flavors
    return before.text in flavors and before.part == word.part and (word.text in flavors or word.may_be_a_noun)


_RULES: tuple[Callable[[Word, Word, Vocabulary], bool], ...] = (
    _beside_a_link,
    _is_negated,
    _has_an_affix,
    _follows_a_label,
    _has_a_letter,
    _ends_a_model,
    _is_one_flavor,
)


def _join_quantities(words: list[Word], vocabulary: Vocabulary) -> None:
    """A number joins what it counts or measures, or else the name that it numbers."""
    for at, word in enumerate(words):
        if word.quantity is None:
            continue
        end = at + len(word.quantity.places)
        following = words[end] if end < len(words) and not words[end].is_a_link else None
        if word.quantity.units:
            if following and following.part == word.part:
                following.joined |= _is_measured(following, word.quantity.units[-1], vocabulary)
        elif following and following.text in _ENDS_A_SIZE:
            following.joined = True
        elif at and words[at - 1].text in vocabulary.lists.labels:
            word.joined = True
        elif _is_a_model_number(words, at, vocabulary):
            word.joined = True
            word.sort = Sort.CODE
        elif following and not is_a_year(word.text):
            following.joined = True
        elif at and not following:
            word.joined = True


def _join_codes(words: list[Word]) -> None:
    """Two in a row are often one model, as in "gtx 1060 6gt". More are a list of models."""
    in_a_row = 0
    for word in words:
        in_a_row = in_a_row + 1 if word.sort == Sort.CODE else 0
        word.joined |= in_a_row == 2


def _is_measured(word: Word, unit: str, vocabulary: Vocabulary) -> bool:
    is_a_nutrient = word.text in vocabulary.lexicon.nutrients and unit == "gram"
    return is_a_nutrient or unit in _OF_ANOTHER_THING or word.text in vocabulary.lists.measured or word.text == "old"


def _is_a_model_number(words: list[Word], at: int, vocabulary: Vocabulary) -> bool:
    """As in "pixel 7", and not in "3 drawers", "2 in 1" or "new 2019"."""
    word = words[at]
    if not at or not word.quantity or word.quantity.units or not word.text[0].isdigit() or is_a_year(word.text):
        return False
    before = words[at - 1]
    if before.part != word.part or before.sort not in (Sort.BRAND, Sort.OTHER, Sort.CODE):
        return False
    end = at + len(word.quantity.places)
    if any(not each.text[0].isdigit() for each in words[at:end]):
        return False
    if end == len(words) or words[end].part != word.part:
        return True
    following = words[end].text
    counts_it = following in vocabulary.lists.counted or (is_plural(following) and following != "series")
    return not counts_it


def is_a_year(text: str) -> bool:
    return len(text) == 4 and "1990" <= text <= "2039" and text.isdigit()


def _join_negated_lists(words: list[Word], vocabulary: Vocabulary) -> None:
    """One negation may cover several things: "sulfate paraben free", "no added salt sugar or fat"."""
    negated = False
    for before, word in pairwise(words):
        negated = before.text in NEGATORS or (negated and before.joined)
        if negated and (before.text == "added" or word.text in vocabulary.unwanted):
            word.joined = True
    negated = False
    for at in reversed(range(1, len(words))):
        word = words[at]
        negated = word.text == "free" or word.text.endswith("-free") or (negated and words[at + 1].joined)
        if negated and words[at - 1].text in vocabulary.unwanted:
            word.joined = True
