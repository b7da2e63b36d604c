"""The same product as another shop would write it. These help a model to carry over to other shops' titles."""

import random
import re
from collections.abc import Sequence

from pydantic import Field

from shelftalk.common.settings import Settings
from shelftalk.data.rows import Row
from shelftalk.text.brands import find_brand
from shelftalk.text.clean import loose_words, plain
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.readings.words import name_words

_BETWEEN_PARTS = re.compile(r", | [-|] ")
_SEPARATORS = (", ", ", ", " - ")
_NAME = re.compile(r"(?: (?:[^\W\d_][\w'-]*|&)(?=[ ,]|$))+")
_LONGEST_VARIETY, _SHORTEST_PRODUCT = 4, 2  # words


class Chances(Settings):
    """For each product, in each epoch."""

    swap_brand: float = Field(default=0.2, ge=0, le=1)
    hide_brand: float = Field(default=0.5, ge=0, le=1)  # its column
    move_variety: float = Field(default=0.25, ge=0, le=1)  # "Acme Mint Herbal Tea" becomes "Acme Herbal Tea, Mint"
    add_aside: float = Field(default=0.05, ge=0, le=1)  # a part that another product's label leaves out
    capitals: float = Field(default=0.05, ge=0, le=1)  # for the whole title


class Variation:
    def __init__(self, rows: Sequence[Row], chances: Chances, lexicon: Lexicon) -> None:
        self._chances, self._joining = chances, {"&", *lexicon.function_words}
        brands = {plain(row.get("brand", "")) for row in rows}
        self._brands = sorted(brand for brand in brands if name_words(brand) and brand.lower() not in lexicon.blanks)
        self._asides = sorted({part for row in rows for part in self._left_out(row)})

    def _left_out(self, row: Row) -> list[str]:
        said = set(loose_words(row["voice_title"])) - self._joining
        parts = _BETWEEN_PARTS.split(plain(row["title"]))[1:]
        return [
            part for part in parts if _NAME.fullmatch(f" {part}") and " " in part and said.isdisjoint(loose_words(part))
        ]

    def vary(self, row: Row, rng: random.Random) -> Row:
        title, brand, label = plain(row["title"]), plain(row.get("brand", "")), row["voice_title"]
        in_title, in_label = find_brand(title, brand), find_brand(label, brand)
        if in_title and in_label:
            rest, said = title[in_title[1] :], label[in_label[1] :]
            written, spoken = title[slice(*in_title)], label[slice(*in_label)]
            if rng.random() < self._chances.move_variety:
                rest = self._variety_last(rest, said, rng)
            if rng.random() < self._chances.swap_brand:
                brand = written = rng.choice(self._brands or [brand])
                spoken = " ".join(name_words(brand))
            title, label = title[: in_title[0]] + written + rest, label[: in_label[0]] + spoken + said
            brand = "" if rng.random() < self._chances.hide_brand else brand
        if self._asides and rng.random() < self._chances.add_aside:
            at = rng.choice([*(found.start() for found in _BETWEEN_PARTS.finditer(title)), len(title)])
            title = title[:at] + rng.choice(_SEPARATORS) + rng.choice(self._asides) + title[at:]
        if rng.random() < self._chances.capitals:
            title = title.upper()
        return {**row, "title": title, "voice_title": label, "brand": brand}

    def _variety_last(self, written: str, said: str, rng: random.Random) -> str:
        """Both are what follows the brand. Only a name that the label says whole and in order is taken apart."""
        name = _NAME.match(written)
        if not name or name_words(name[0]) != name_words(said):
            return written
        words, rest = name[0].split(), written[name.end() :]
        cuts = range(1, min(_LONGEST_VARIETY, len(words) - _SHORTEST_PRODUCT) + 1)
        if not (clean := [at for at in cuts if self._joining.isdisjoint(map(str.lower, words[at - 1 : at + 1]))]):
            return written
        at = rng.choice(clean)
        return f" {' '.join(words[at:])}{rng.choice(_SEPARATORS)}{' '.join(words[:at])}{rest}"
