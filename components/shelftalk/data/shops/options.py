"""A variant's options: which of them are its size, and how the others join its title."""

import re
from collections.abc import Mapping

from shelftalk.data.cleaning import clean_cell
from shelftalk.text.clean import loose_words
from shelftalk.text.spans import OPTION_MARK

_SIZE = re.compile(r"\b(?:sizes?|größe|grösse|groesse|taille|talla|tamaño|taglia|maat)\b", re.IGNORECASE)
_MEASURE = re.compile(r"\b(?:length|weight|volume|capacity|amount|title)\b", re.IGNORECASE)
_COUNT = re.compile(r"\b(?:count|quantity|pack)\b", re.IGNORECASE)
_AMOUNT = re.compile(r"\d[\d.,/ ]*(?:[^\W\d_]{1,7}\.? ?){1,2}")
_YES_NO = {"yes": "with", "no": "without"}
_SAY_NOTHING = ("default", "default title", "none", "one size", "one color", "one colour")
_NAMES_THAT_SAY_NOTHING = ("", "title")
_NEEDS_ITS_NAME = re.compile(r"[\d.]+|[A-Za-z]")  # "Strength 3", "Cup B"


def size_in(options: Mapping[str, str]) -> str:
    return ", ".join(filter(None, (_as_size(name, value) for name, value in options.items())))


def _as_size(name: str, value: str) -> str:
    """The option as a size, such as "12 count" for the Quantity 12. Empty if it is no size."""
    if _COUNT.search(name):
        if value.isdigit():
            return f"{value} count"
        return value if re.search(r"\d", value) else ""
    is_measure = _MEASURE.search(name) and _AMOUNT.fullmatch(value)
    return value if _SIZE.search(name) or is_measure else ""


def in_words(name: str, value: str) -> str:
    """A bare "Yes" or "No" says nothing, so the option Logo: No becomes "without Logo"."""
    return f"{_YES_NO[value.lower()]} {name}" if value.lower() in _YES_NO else value


def with_options(title: str, options: Mapping[str, str], size: str) -> str:
    """Adds each option after a mark, as in "Green Tea -- Mint", so that it is never dropped as sales talk."""
    phrases = [option_phrase(name, value) for name, value in options.items() if _is_worth_saying(name, value, size)]
    # Many shops end the title with the options already. Those are taken off, and come back after the mark.
    ending: list[str] = []
    for phrase in reversed(phrases):
        rest = title.removesuffix(phrase)
        if rest != title and rest.endswith((", ", " - ", " / ", " | ")) and rest.rstrip(",-/| "):
            title = rest.rstrip(",-/| ")
            ending.append(phrase)
    added = [phrase for phrase in phrases if phrase in ending or not _says(title, phrase)]
    return f" {OPTION_MARK} ".join([title, *added])


def says_nothing(value: str) -> bool:
    return not clean_cell(value) or value.lower() in _SAY_NOTHING


def _is_worth_saying(name: str, value: str, size: str) -> bool:
    if says_nothing(value):
        return False
    as_size = _as_size(name, value)
    return not (value == size or (as_size and as_size in size))


def option_phrase(name: str, value: str) -> str:
    if _NEEDS_ITS_NAME.fullmatch(value) and name.lower() not in _NAMES_THAT_SAY_NOTHING:
        return f"{name} {value}"
    return in_words(name, clean_cell(value))


def _says(title: str, phrase: str) -> bool:
    return f" {' '.join(loose_words(phrase))} " in f" {' '.join(loose_words(title))} "
