"""The same product as another shop would write it. These help a model to carry over to other shops' titles."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from shelftalk.common.settings import Settings
from shelftalk.data.rows import Row
from shelftalk.text.brands import find_brand
from shelftalk.text.clean import loose_words, plain
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.readings.words import name_words

_BETWEEN_PARTS = re.compile(r", | [-|] ")
_SEPARATORS = (", ", ", ", " - ")  # a comma is drawn twice as often
_NAME = re.compile(r"(?: (?:[^\W\d_][\w'-]*|&)(?=[ ,]|$))+")  # words that begin with a letter, each after a space
_LONGEST_VARIETY = 4  # words
_SHORTEST_PRODUCT = 2  # words


class Chances(Settings):
    """For each product, in each epoch."""

    swap_brand: float = Field(default=0.2, ge=0, le=1)
    hide_brand: float = Field(default=0.5, ge=0, le=1)  # its column
    move_variety: float = Field(default=0.25, ge=0, le=1)  # "Acme Mint Herbal Tea" becomes "Acme Herbal Tea, Mint"
    add_aside: float = Field(default=0.05, ge=0, le=1)  # a part that another product's label leaves out
    capitals: float = Field(default=0.05, ge=0, le=1)  # for the whole title


class _Product(NamedTuple):
    title: str
    brand: str
    label: str


class Variation:
    def __init__(self, rows: Sequence[Row], chances: Chances, lexicon: Lexicon) -> None:
        self._chances = chances
        self._joining = {"&", *lexicon.function_words}
        brands = {plain(row.get("brand", "")) for row in rows}
        self._brands = sorted(brand for brand in brands if name_words(brand) and brand.lower() not in lexicon.blanks)
        self._asides = sorted({part for row in rows for part in self._left_out(row)})

    def _left_out(self, row: Row) -> list[str]:
        """The later parts of a title that are names of several words, none of which its label says."""
        said = set(loose_words(row["voice_title"])) - self._joining
        _, *later_parts = _BETWEEN_PARTS.split(plain(row["title"]))
        names = [part for part in later_parts if " " in part and _NAME.fullmatch(f" {part}")]
        return [name for name in names if said.isdisjoint(loose_words(name))]

    def vary(self, row: Row, rng: random.Random) -> Row:
        product = _Product(plain(row["title"]), plain(row.get("brand", "")), row["voice_title"])
        title, brand, label = self._varied_around_brand(product, rng)
        if self._asides and rng.random() < self._chances.add_aside:
            title = self._with_aside(title, rng)
        if rng.random() < self._chances.capitals:
            title = title.upper()
        return {**row, "title": title, "voice_title": label, "brand": brand}

    def _varied_around_brand(self, product: _Product, rng: random.Random) -> _Product:
        """It needs the brand in both the title and the label."""
        title, brand, label = product
        in_title = find_brand(title, brand)
        in_label = find_brand(label, brand)
        if not (in_title and in_label):
            return product
        title_start, written_brand, title_end = _cut_around(title, in_title)
        label_start, spoken_brand, label_end = _cut_around(label, in_label)
        if rng.random() < self._chances.move_variety:
            title_end = self._variety_last(title_end, label_end, rng)
        if rng.random() < self._chances.swap_brand:
            brand = rng.choice(self._brands or [brand])
            written_brand = brand
            spoken_brand = " ".join(name_words(brand))
        if rng.random() < self._chances.hide_brand:
            brand = ""
        return _Product(title_start + written_brand + title_end, brand, label_start + spoken_brand + label_end)

    def _with_aside(self, title: str, rng: random.Random) -> str:
        between_parts = [found.start() for found in _BETWEEN_PARTS.finditer(title)]
        at = rng.choice([*between_parts, len(title)])
        return title[:at] + rng.choice(_SEPARATORS) + rng.choice(self._asides) + title[at:]

    def _variety_last(self, written: str, said: str, rng: random.Random) -> str:
        """Both are what follows the brand. Only a name that the label says whole and in order is taken apart."""
        name = _NAME.match(written)
        if not name or name_words(name[0]) != name_words(said):
            return written
        words = name[0].split()
        longest = min(_LONGEST_VARIETY, len(words) - _SHORTEST_PRODUCT)
        cuts = [at for at in range(1, longest + 1) if self._can_part(words[at - 1], words[at])]
        if not cuts:
            return written
        cut = rng.choice(cuts)
        variety = " ".join(words[:cut])
        product = " ".join(words[cut:])
        return f" {product}{rng.choice(_SEPARATORS)}{variety}{written[name.end() :]}"

    def _can_part(self, first: str, second: str) -> bool:
        return first.lower() not in self._joining and second.lower() not in self._joining


def _cut_around(text: str, span: tuple[int, int]) -> tuple[str, str, str]:
    start, end = span
    return text[:start], text[start:end], text[end:]
