"""Notices a title that is clearly not English, by how common its words are in each language.

English shops sell many foreign brands and foods, so a title is taken to be English unless the evidence is strong.
All frequencies are Zipf values, and so a difference of 1 means ten times as common.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from shelftalk.text.clean import plain
from shelftalk.text.word_frequencies import frequencies

LANGUAGES = {
    "cs": "Czech",
    "da": "Danish",
    "de": "German",
    "es": "Spanish",
    "fi": "Finnish",
    "fr": "French",
    "hu": "Hungarian",
    "id": "Indonesian",
    "it": "Italian",
    "nb": "Norwegian",
    "nl": "Dutch",
    "pl": "Polish",
    "pt": "Portuguese",
    "ro": "Romanian",
    "sv": "Swedish",
    "tr": "Turkish",
    "vi": "Vietnamese",
}
_ENGLISH = "en"
_JOINS_NOUNS = frozenset((_ENGLISH, "da", "de", "fi", "nb", "nl", "sv"))  # "Trinkflasche" is in no list; its halves are
_SHORTEST_HALF = 4

_WORD = re.compile(r"\b(?!(?:[cm][lm]|kg|gr|x[ls])\b)[^\W\d_]{2,}\b")  # but not the units that all languages use
# Perfume has its French names in English shops too.
_SIGNS_OF_ENGLISH = "oz|ounces?|lbs?|ct|pk|count|inch|and|with|the|eau de parfum|eau de toilette"
_SIGN_OF_ENGLISH = re.compile(rf"(?<![^\W\d])(?:{_SIGNS_OF_ENGLISH})\b")  # it may follow a digit: "12oz"

_EVERYDAY = 3.5
_LISTED = 3.0  # where the lists of most languages end
_COMPOUND = 3.2  # taken for a word that is made of two listed ones
_BORROWED = 2.0  # English texts use such a word now and then: "leche", "provence"
_UNKNOWN = 1.5  # taken for a word that is not listed

# These were tuned to flag few titles of English shops.
_WEIGHT_OF_BORROWED = 0.25
_WEIGHT_OF_ENGLISH = 1.5
_FOR_LOWER_CASE = 1.0
_FOR_ACCENTS = 1.25
_ENOUGH_SCORE = 3.5


def foreign_language(title: str, brand: str = "") -> str:
    """The language's name in English, such as "German". It is empty unless the title is clearly not English."""
    text = plain(title)
    if _SIGN_OF_ENGLISH.search(text.lower()):
        return ""
    brand_words = _WORD.findall(plain(brand).casefold()) if brand else []
    words = [word for word in dict.fromkeys(_WORD.findall(text.casefold())) if word not in brand_words]
    # Most titles end here, before the other languages' lists are loaded.
    if not _may_be_foreign(words):
        return ""
    by_language = zip(*map(_in_each_language, words), strict=True)
    totals = dict(zip(LANGUAGES, map(sum, by_language), strict=True))
    language = max(totals, key=totals.__getitem__)
    if totals[language] <= sum(_zipf(word, _ENGLISH) for word in words):
        return ""
    # Case tells nothing where a shop writes everything in lower case.
    in_lower_case = {word.casefold() for word in _WORD.findall(text) if word.islower() and not text.islower()}
    score = sum(_word_score(word, language, word in in_lower_case) for word in words)
    return LANGUAGES[language] if score >= _ENOUGH_SCORE else ""


def _may_be_foreign(words: Sequence[str]) -> bool:
    """True if some word is no listed English one, and at most half are everyday English."""
    english = frequencies(_ENGLISH, _LISTED)
    # Words of two letters, such as "de" and "la", are common in English texts too.
    found = [english.get(word, 0) for word in words if len(word) > 2]
    everyday = sum(zipf >= _EVERYDAY for zipf in found)
    return len(found) >= 2 and 0 in found and everyday <= len(found) / 2


def _word_score(word: str, language: str, in_lower_case: bool) -> float:
    """How strongly a word says that its title is in `language`. It is negative if the word is commoner in English."""
    in_english = _zipf(word, _ENGLISH)
    lead = _zipf(word, language) - in_english
    if lead < 0:
        return _WEIGHT_OF_ENGLISH * lead
    score = _WEIGHT_OF_BORROWED * lead if in_english >= _BORROWED else lead
    unknown_in_english = in_english == _UNKNOWN
    # An English title writes a foreign name with capitals, apart from little words: "Pico de Gallo".
    if in_lower_case and len(word) > 3 and (unknown_in_english or lead >= 1):
        score += _FOR_LOWER_CASE
    if unknown_in_english and not word.isascii():
        score += _FOR_ACCENTS
    return score


@lru_cache(maxsize=20_000)
def _in_each_language(word: str) -> tuple[float, ...]:
    return tuple(_zipf(word, language) for language in LANGUAGES)


def _zipf(word: str, language: str) -> float:
    listed = frequencies(language, _UNKNOWN if language == _ENGLISH else _LISTED)
    if word in listed:
        return listed[word]
    if language in _JOINS_NOUNS:
        for cut in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1):
            if listed.get(word[:cut], 0) >= _LISTED and listed.get(word[cut:], 0) >= _LISTED:
                return _COMPOUND
    return _UNKNOWN
