"""Finds the model codes of a voice title, which an engine may take for words, ranges or amounts."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase

from shelftalk.text.clean import fold
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.word_frequencies import frequencies

Bounds = tuple[int, int]  # the start and the end, in a text

_TOKEN = re.compile(r"[^\W_]+(?:(?:['’-]|[.,](?=\d))[^\W_]+)*")
_POSSESSIVE = re.compile(r"['’]s$")
_PART = re.compile(r"[^-]+")
_LETTERS = re.compile(r"[a-z]+")
_NUMBER_AND_LETTERS = re.compile(r"\d+(?:[.,]\d+)*(?P<letters>[a-z]+)")
# Ordinals, decades, dimensions, grades of oil and anything with a decimal: "2nd", "80s", "8x10", "5w-30", "usb2.0".
_DECADE = re.compile(r"(?:19|20)?\d0s")
_READ_AS_NUMBERS = re.compile(
    rf"\d+(?:st|nd|rd|th)|{_DECADE.pattern}|\d+(?:x\d+)+(?:[cm]m|in|ft)?|\d+-?in-?1|\d+w-?\d\d|.*[.,].*"
)
_GARMENT_SIZE = re.compile(r"x+[sl]")
# Without letters, only these are surely no amounts: "0603", "599-579-12" and "65504".
_PART_NUMBER = re.compile(r"0\d{2,}|(?=.*\d{3})\d+(?:-\d+){2,}|\d{5,}(?<!00)")

# How a word may start, in English and in the names that it borrows.
_START_OF_A_WORD = re.compile(
    r"(?:[bcfgkp][lr]|[bcdgkprstwz]h|[dt][rw]|[gk][nw]|s[cklmnpqtvw]|s[cp][hlr]|s[ht]r|[cpt]hr|[cp]hl|wr|ps|[ct]z|ts"
    r"|[bfks]j|v[lr]|zw|mc[a-z]{0,2}|[a-z])?[aeiouy]"
)
_SYLLABLE = re.compile("[^aeiou][aeiou][^aeiou]")
_CONSONANTS_AT_THE_END = re.compile(r"[^aeiouy]{3}$")
# Letters that look like a word and are said one by one, and the other way round.
_SAID_AS_LETTERS = frozenset(("aa", "aaa", "ac", "atv", "edp", "edt", "led", "oem", "otg", "rfid", "uhd", "usb", "uv"))
_SAID_AS_WORDS = frozenset(("bros", "dr", "jr", "ltd", "mr", "mrs", "ms", "mt", "sr", "st", "vs"))
_PLURALS = frozenset(("cds", "dvds", "pcs", "tvs"))  # engines know these, and spelling would add an "ess"
_LONGEST_ACRONYM = 4  # letters. A longer word that is hard to say is more often a name.
_SHORTEST_WORD = 3  # letters, beside a digit
_KNOWN = 3.0  # Zipf value: once in a million words
_VERY_COMMON = 4.3
_WORDS_OF_TWO_LETTERS = ("go", "in", "to", "up")  # after a number: "7up". Before one, they open a code.


def find_codes(title: str, lexicon: Lexicon) -> Iterator[Bounds]:
    """What is to be spelled out, from left to right."""
    tokens = list(_TOKEN.finditer(title))
    words = ["", *(token[0].lower() for token in tokens), ""]
    for token, before, word, after in zip(tokens, words, words[1:], words[2:], strict=False):
        if len(word) != len(token[0]):
            continue  # "İ" grows in lower case, so the places would be wrong
        if before == "vitamin" or _is_an_amount(word, after, lexicon):
            continue
        for start, end in _codes_in(_POSSESSIVE.sub("", word), lexicon):
            yield token.start() + start, token.start() + end


def _is_an_amount(word: str, after: str, lexicon: Lexicon) -> bool:
    is_counted = _is_a_unit(after, lexicon) or after in lexicon.counted_nouns or after in lexicon.pieces
    return word.isdigit() and not word.startswith("0") and is_counted


def _codes_in(word: str, lexicon: Lexicon) -> Iterator[Bounds]:
    if _PART_NUMBER.fullmatch(word):
        yield 0, len(word)
    elif _is_a_number_with_a_letter(word):
        # The number is said whole: "1080p". Units have been spelled out, so the "g" of the size "36g" is no gram.
        yield len(word.rstrip(ascii_lowercase)), len(word)
    elif not _READ_AS_NUMBERS.fullmatch(word):
        # The words of a compound stay words: "anti-uv400".
        for is_a_word, run in groupby(_PART.finditer(word), lambda part: _is_said_as_a_word(part[0], word, lexicon)):
            parts = list(run)
            start = parts[0].start()
            end = parts[-1].end()
            if not is_a_word and _needs_spelling(word[start:end]):
                yield start, end


def _is_a_number_with_a_letter(word: str) -> bool:
    match = _NUMBER_AND_LETTERS.fullmatch(word)
    if not match or _DECADE.fullmatch(word):
        return False
    return len(match["letters"]) == 1 or bool(_GARMENT_SIZE.fullmatch(match["letters"]))


def _needs_spelling(text: str) -> bool:
    """A number or a single letter is said right as it is: "3-light", "v-neck"."""
    return len(text) > 1 and bool(_LETTERS.search(text))


def _is_said_as_a_word(part: str, word: str, lexicon: Lexicon) -> bool:
    """`part` is all of `word`, or lies between its hyphens."""
    plain = fold(part)
    if not plain.isascii() or "'" in plain:
        return True
    if not any(map(str.isdigit, word)):
        return _is_a_unit(plain, lexicon) or not _is_an_acronym(plain)
    runs = _LETTERS.findall(plain)
    follows_a_number = word[0].isdigit() and len(_LETTERS.findall(word)) == 1
    if follows_a_number and plain[-1].isalpha() and _is_said_after_a_number(runs[-1], lexicon):
        return True
    return bool(runs) and _is_a_name(runs[0])


def _is_said_after_a_number(letters: str, lexicon: Lexicon) -> bool:
    """As in "14oz", "3-ply" and "7up"."""
    if letters in _WORDS_OF_TWO_LETTERS or _is_a_unit(letters, lexicon):
        return True
    return len(letters) >= _SHORTEST_WORD and letters in frequencies("en", _KNOWN) and not _is_an_acronym(letters)


def _is_a_unit(letters: str, lexicon: Lexicon) -> bool:
    if len(letters) < 2:
        return False
    unit = lexicon.unit_reader.after_number(letters, 0)
    return bool(unit and unit.end == len(letters)) or letters in lexicon.spoken_measures


@lru_cache(maxsize=100_000)
def _is_an_acronym(letters: str) -> bool:
    if letters in _SAID_AS_LETTERS or _GARMENT_SIZE.fullmatch(letters):
        return True
    if letters in _SAID_AS_WORDS or letters in _PLURALS or not 1 < len(letters) <= _LONGEST_ACRONYM:
        return False
    is_a_letter_and_a_word = len(letters) > _SHORTEST_WORD and _SYLLABLE.fullmatch(letters[1:])  # "xbox", "qled"
    return not _START_OF_A_WORD.match(letters) and not is_a_letter_and_a_word


def _is_a_name(letters: str) -> bool:
    """Letters beside a number are a code's unless they are clearly a word: "iphone7" and "cat5", but not "abm750"."""
    if _is_an_acronym(letters) or len(letters) < _SHORTEST_WORD:
        return False
    frequency = frequencies("en", _KNOWN).get(letters, 0)
    if len(letters) == _SHORTEST_WORD:
        return frequency >= _VERY_COMMON
    can_be_said = _START_OF_A_WORD.match(letters) and not _CONSONANTS_AT_THE_END.search(letters)
    return bool(frequency or can_be_said)
