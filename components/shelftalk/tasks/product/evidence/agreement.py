"""What a product's listings agree on, once they are cleaned and the strays are left out.

A form is "agreed" if more than half of the listings have it. A "stray" is a listing of some other product.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import chain, dropwhile

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import has_digit
from shelftalk.tasks.product.evidence.model_number import ModelNumber
from shelftalk.tasks.product.evidence.offers import CleanOffer, read_offers
from shelftalk.tasks.product.evidence.words import Word, forms_in, is_common, is_foreign
from shelftalk.text.lexicon import Lexicon

_LONG_NUMBER = re.compile(r"\d{3,}(?![\d.])")
_FEWEST_TO_OUTVOTE = 2  # listings, against a stray


class Agreement:
    def __init__(self, offers: Sequence[CleanOffer], lexicon: Lexicon) -> None:
        self.offers = offers
        self.lexicon = lexicon
        self.model = ModelNumber(offers, self.is_agreed)
        self._copies = Counter(offer.text for offer in offers)
        self._holding = Counter(chain.from_iterable(offer.forms for offer in offers))

    def count(self, form: str) -> int:
        """How many listings have it."""
        return self._holding[form]

    def is_agreed(self, form: str) -> bool:
        return self._holding[form] > len(self.offers) / 2

    @cached_property
    def brand(self) -> Word | None:
        """The brand's first word: one that most listings have, and that mostly opens them."""
        openings = list(filter(None, map(self._opening, self.offers)))
        opened = Counter(word.form for word in openings)
        agreed = [word for word in openings if self.is_agreed(word.form)]
        brands = [word for word in agreed if opened[word.form] >= self.count(word.form) / 2]
        return max(brands, key=lambda word: opened[word.form], default=None)

    @cached_property
    def maker(self) -> Word | None:
        """The brand, or one that too few listings name to agree on it: "Apple" before "MacBook"."""
        makers = [offer.words[0] for offer in self.offers if self._opens_with_a_maker(offer)]
        return max(makers, key=lambda word: self.count(word.form), default=self.brand)

    def _opens_with_a_maker(self, offer: CleanOffer) -> bool:
        first, *following = offer.words
        if not following or self._opening(offer) is not first or self.is_agreed(first.form):
            return False
        if is_foreign(first.text.lower()):
            return False
        if self.brand is None:
            return any(self.is_agreed(word.form) for word in following[:2])
        # Half of the listings, as only one would put "Stunning" before "Nikon".
        return following[0].form == self.brand.form and self.count(first.form) >= len(self.offers) / 2

    @cached_property
    def color(self) -> list[Word]:
        """The one that half of the listings name, and at least two, unless as many name another."""
        colors = (_color_in(offer, self.lexicon) for offer in self.offers)
        named = [color for color in colors if color]
        votes = Counter(map(_forms, named))
        best = max(named, key=lambda color: votes[_forms(color)], default=[])
        count = votes[_forms(best)]
        return best if count > len(named) / 2 and count >= max(2, len(self.offers) / 2) else []

    def _opening(self, offer: CleanOffer) -> Word | None:
        """The word that opens a listing, if it may be a brand."""
        words = dropwhile(lambda word: word.form in self.lexicon.no_brands, offer.words)
        word = next(words, None)
        if word is None or not word.form[:1].isalpha() or word.is_code:
            return None
        following = next(words, None)
        is_kind = word.form in self.lexicon.durable_forms  # "Kettle"
        before_kind = following is not None and following.form in self.lexicon.kind_forms  # "Washing Machine"
        return None if is_kind or (before_kind and is_common(word.form)) else word

    def support(self, word: Word) -> int:
        """The listings that have it, or its long number: sellers write "2400MHz" and "DDR4-2400".

        A model number counts as agreed if its main part is.
        """
        if word.unit and (number := _LONG_NUMBER.match(word.form)):
            return self.count(number[0])
        if word.is_code and not self.is_agreed(word.form) and self.model.agreed_part(word):
            return len(self.offers) // 2 + 1
        return self.count(word.form)

    def as_agreed(self, word: Word) -> Word:
        """A model number without the letters after it that only some sellers add: they may stand for another color."""
        part = self.model.agreed_part(word) if word.is_code else ""
        if part and part != word.form and word.form.startswith(part) and part in self.word_forms:
            return word._replace(text=part, form=part)
        return word

    @cached_property
    def word_forms(self) -> set[str]:
        return {word.form for offer in self.offers for word in offer.words}

    @cached_property
    def code_forms(self) -> list[str]:
        """The forms of every stretch that has a digit."""
        return [form for form in self._holding if has_digit(form)]

    def kind_of_value(self, word: Word) -> str:
        """Values of one kind compete: a product has one color, and one size in liters."""
        return "color" if word.form in self.lexicon.colors else word.unit

    @cached_property
    def agreed_values(self) -> dict[str, set[str]]:
        """The forms of the agreed colors and amounts, by their `kind_of_value`."""
        values: dict[str, set[str]] = {}
        for offer in self.offers:
            for word in offer.words:
                kind = self.kind_of_value(word)
                if kind and self.is_agreed(word.form):
                    values.setdefault(kind, set()).add(word.form)
        return values

    def lacking_kinds(self, title: str) -> set[str]:
        """The kinds of `agreed_values` of which the title says none."""
        said = forms_in(title)
        return {kind for kind, forms in self.agreed_values.items() if forms.isdisjoint(said)}

    def is_stray(self, offer: CleanOffer) -> bool:
        """It lacks the agreed model or brand, and either has one of its own or shares few words with the rest."""
        own = [word for word in offer.words if word.form and self.count(word.form) <= self._copies[offer.text]]
        mostly_its_own = len(own) > len(offer.words) / 2
        lacks_brand = self.brand is not None and self.brand.form not in offer.forms
        another_brand = lacks_brand and self._opening(offer) in own
        if not self.model.form:
            return another_brand or (lacks_brand and mostly_its_own)
        if self.model.is_in(offer.text):
            return another_brand and mostly_its_own
        another_model = any(word.is_code and not word.form.isdigit() for word in own)
        return another_brand or another_model or mostly_its_own


def evidence_of(listings: Listings, lexicon: Lexicon) -> Agreement:
    """It is kept with the listings, as a system and the fact check both ask."""
    found: Agreement | None = listings.cache.get(Agreement)
    if found is None or found.lexicon is not lexicon:
        everyone = Agreement(read_offers(listings, lexicon), lexicon)
        # Copies of a title show which product this is, but they are no second opinion on its words.
        distinct = list({offer.text: offer for offer in _without_strays(everyone)}.values())
        found = everyone if len(distinct) == len(everyone.offers) else Agreement(distinct, lexicon)
        listings.cache[Agreement] = found
    return found


def _without_strays(everyone: Agreement) -> Sequence[CleanOffer]:
    """All are kept if too few would be left to trust."""
    offers = everyone.offers
    if len(offers) <= _FEWEST_TO_OUTVOTE:
        return offers
    kept = [offer for offer in offers if not everyone.is_stray(offer)]
    return kept if len(kept) >= max(_FEWEST_TO_OUTVOTE, len(offers) / 2) else offers


def _forms(words: Sequence[Word]) -> tuple[str, ...]:
    return tuple(word.form for word in words)


def _color_in(offer: CleanOffer, lexicon: Lexicon) -> list[Word]:
    """A listing's last color, with any color words that lead up to it: "Rose Gold"."""
    color: list[Word] = []
    for word in reversed(offer.words[1:]):
        if word.form in lexicon.colors or word.form in lexicon.terms.finishes:
            color.insert(0, word)
        elif color:
            break
    return color
