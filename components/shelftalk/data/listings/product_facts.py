"""The brand, model number, name and color of labelled products, in their titles' own words."""

import csv
import re
from collections.abc import Mapping, Sequence
from string import capwords
from typing import NamedTuple

from shelftalk.data.bundled import FILES
from shelftalk.data.listings.seller_talk import find_terms
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon, default_lexicon

# Soon after the brand, and starting with a letter: "SK-50", or "Clarity V42" with the name of its range.
_MODEL = re.compile(r" ((?:[A-Z][a-z]+ )?[A-Z]{1,4}-?\d{1,5}[A-Z]{0,2})[ ,]")
# Grades, sizes and standards look just like model numbers.
_NO_MODEL = re.compile(r"A[2-6]|B12|D3|H11|MP3|N95|[EGM]\d\d?|(?:ABEC|CAT|CR|DDR|GU|IPX?|LR|OBD|RJ|SPF)-?\d+\w*")
_LAST_PART = re.compile(r"(?:, | [-|] | in | \()((?:[A-Z][a-z]+ ){0,2}[A-Z][a-z]+)\)?$")  # ", Navy Blue"
_ABOUT_SOMETHING_ELSE = re.compile(r" (?:with|for|in|by|to) ")
_NUMBER = re.compile(r"\d+(?:st|nd|rd|th)?")
_LONGEST_NAME = 4  # words
_SHADES = ("clear", "dark", "light", "matte")  # no colors by themselves


class ProductFacts(NamedTuple):
    id: str
    category: str
    brand: str
    model: str  # or it has a color
    name: str
    color: str


def read_product_facts(catalog: Sequence[Mapping[str, str]]) -> list[ProductFacts]:
    """Of the catalog's products and the bundled ones, as far as they have a model number or a color."""
    with FILES[-1].open(encoding="utf-8", newline="") as file:
        rows = [*catalog, *csv.DictReader(file)]
    distinct = {}  # without the rest of their titles, two could be the same
    for row in rows:
        if facts := _read(row, default_lexicon()):
            distinct[facts.brand, facts.model, facts.name] = facts
    return list(distinct.values())


def _read(row: Mapping[str, str], lexicon: Lexicon) -> ProductFacts | None:
    brand = one_line(row["brand"])
    title = one_line(row["title"])
    if not brand or not title.startswith(f"{brand} "):
        return None
    rest = title.removeprefix(brand)
    model = _model(rest)
    color = _color(rest, row["voice_title"], lexicon)
    if not model and not color:
        return None
    name = _name(rest.removeprefix(f" {model}"), row["voice_title"], lexicon)
    # Food and drink are "Orange" and "Cream" too.
    is_durable = name.lower().rpartition(" ")[2] in lexicon.durable_forms | lexicon.pair_forms
    sounds_like_talk = any(find_terms(title, lexicon.terms, "condition", "price", "doubtful"))
    if " " not in name or not (model or is_durable) or sounds_like_talk:
        return None
    return ProductFacts(row["id"], row["category"], brand, model, name, color)


def _model(after_brand: str) -> str:
    match = _MODEL.match(after_brand)
    return match[1] if match and not _NO_MODEL.fullmatch(match[1].split()[-1]) else ""


def _color(title: str, spoken: str, lexicon: Lexicon) -> str:
    """It ends the title, and the spoken title has it too."""
    part = _LAST_PART.search(title)
    last = title.rstrip(")").rpartition(" ")[2].lstrip("(")
    if last.lower() not in lexicon.colors or last.lower() in _SHADES or last.lower() not in spoken.split():
        return ""
    return part[1] if part and part[1].lower() in spoken else capwords(last)


def _name(title: str, spoken: str, lexicon: Lexicon) -> str:
    """A spoken title ends in the product's noun. The name is the words that lead up to it in both titles."""
    said = _ABOUT_SOMETHING_ELSE.split(spoken)[0].split()
    written = title.replace(",", " ,").split()
    folded = [word.lower() for word in written]
    if not said or said[-1] not in folded:
        return ""
    end = folded.index(said[-1]) + 1
    name: list[str] = []
    for word, spoken_word in zip(reversed(written[:end]), reversed(said), strict=False):
        if word.lower() != spoken_word or not _may_name(spoken_word, lexicon) or len(name) == _LONGEST_NAME:
            break
        name.insert(0, word)
    before = written[: end - len(name)][-1:]
    # After a number it is a kind of unit: "2nd Gen".
    return " ".join(name[1:] if before and _NUMBER.fullmatch(before[0]) else name)


def _may_name(word: str, lexicon: Lexicon) -> bool:
    """Not an amount, a color or a linking word."""
    is_unit = word in lexicon.units or word in lexicon.spoken_measures or word in lexicon.pieces
    is_color = word in lexicon.colors and word != "light"
    return word.replace("-", "").isalpha() and not (is_unit or is_color or word in lexicon.function_words)
