"""How a shop says its brands. Only SSML reads this, so a change needs no training and no new version of a model."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

from shelftalk.common.errors import InputError
from shelftalk.common.settings import read_yaml
from shelftalk.storage.files import fetched
from shelftalk.storage.s3 import locate
from shelftalk.text.clean import WORD, loose_words, one_line
from shelftalk.text.readings.words import name_words

_LONGEST_NAME = 200  # characters, as for a catalog's brand
_SHAPES = "write `NAME: how it sounds`, or `NAME: {ipa: ...}`"
# Engines refuse a whole title for one sign that is no IPA. These are often typed for the signs that they look like.
_IPA_LOOKALIKES = str.maketrans({"'": "ˈ", "’": "ˈ", ",": "ˌ", ":": "ː"})
_NOT_IPA = re.compile(r"[A-Z\d<>&\"/\[\]]")
_HISSING = "szʃʒ"
_VOICELESS = "ptkfθ"

Words = tuple[str, ...]


class Pronunciation(NamedTuple):
    sound: str  # in plain letters, or in the International Phonetic Alphabet
    is_ipa: bool

    def possessive(self) -> "Pronunciation":
        if not self.is_ipa:
            return self._replace(sound=f"{self.sound}'s")
        if self.sound[-1] in _HISSING:
            return self._replace(sound=f"{self.sound}ɪz")
        return self._replace(sound=self.sound + ("s" if self.sound[-1] in _VOICELESS else "z"))


class FoundName(NamedTuple):
    start: int
    end: int
    pronunciation: Pronunciation


class Pronunciations:
    def __init__(self, by_name: Mapping[str, Pronunciation]) -> None:
        self._by_words: dict[Words, Pronunciation] = {}
        for name, pronunciation in by_name.items():
            # As it is written, and as a voice title says it: "Hum & Clover" is "hum and clover".
            for text in (name, " ".join(name_words(name))):
                self._by_words[tuple(loose_words(text))] = pronunciation
        self._most_words = max(map(len, self._by_words), default=0)

    @classmethod
    def read(cls, path: str | None) -> Self:
        if not path:
            return cls({})
        with fetched(locate(path)) as file:
            entries = read_yaml(file, as_text=True)
        try:
            return cls({_name(name): _pronunciation(name, entry) for name, entry in entries.items()})
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None

    def find(self, title: str) -> Iterator[FoundName]:
        """From left to right. Of the names that start at one word, the longest wins."""
        words = list(WORD.finditer(title.replace("’", "'"))) if self._by_words else []
        end = 0
        for at, word in enumerate(words):
            if word.start() >= end and (found := self._longest(title, words[at : at + self._most_words])):
                end = found.end
                yield found

    def _longest(self, title: str, words: list[re.Match[str]]) -> FoundName | None:
        start = words[0].start()
        for last in reversed(words):
            text = last.string[start : last.end()]
            if _is_in_a_compound(title, start, last.end()):
                continue
            if pronunciation := self._by_words.get(tuple(loose_words(text))):
                return FoundName(start, last.end(), pronunciation)
            if text.lower().endswith("'s") and (owner := self._by_words.get(tuple(loose_words(text[:-2])))):
                return FoundName(start, last.end(), owner.possessive())
        return None


def _is_in_a_compound(title: str, start: int, end: int) -> bool:
    """The brand "GE" is not meant in the code "ge-200x"."""
    before = title[max(start - 2, 0) : start]
    after = title[end : end + 2]
    return bool(re.fullmatch(r"\w-", before) or re.fullmatch(r"-\w", after))


def _name(written: str) -> str:
    if len(written) > _LONGEST_NAME or not loose_words(one_line(written)):
        raise ValueError(
            f"'{written[:_LONGEST_NAME]}' is no name: it needs a word, and at most {_LONGEST_NAME} characters"
        )
    return one_line(written)


def _pronunciation(name: str, entry: Any) -> Pronunciation:
    if isinstance(entry, str):
        entry = {"alias": entry}
    if not isinstance(entry, dict) or list(entry) not in (["alias"], ["ipa"]):
        raise ValueError(f"cannot read the entry for '{name}': {_SHAPES}")
    [(kind, sound)] = entry.items()
    if not isinstance(sound, str) or not sound.strip(" /") or not sound.strip().isprintable():
        raise ValueError(f"the entry for '{name}' needs one line of text: {_SHAPES}")
    if kind == "alias":
        return Pronunciation(sound.strip(), is_ipa=False)
    ipa = sound.strip(" /").translate(_IPA_LOOKALIKES)  # dictionaries put it between slashes
    if wrong := _NOT_IPA.search(ipa):
        raise ValueError(f"the entry for '{name}' has '{wrong[0]}', which is no sign of the IPA")
    return Pronunciation(ipa, is_ipa=True)
