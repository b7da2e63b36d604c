"""The checks of a marketplace's policy. Each has the name that it gets in `issues`."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from shelftalk.data.listings.gather import SHARES_TITLE
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.seller_talk import find_talk
from shelftalk.data.listings.shop_marks import find_listed_shops
from shelftalk.data.listings.tokens import has_digit, tokens
from shelftalk.data.rows import Row
from shelftalk.tasks.quality.checks.capitals import shouts
from shelftalk.text.clean import fold, one_line
from shelftalk.text.lexicon import Lexicon
from shelftalk.text.policy import Policy

_TAG = re.compile(r"</?[a-zA-Z]+(?: [^<>]*=[^<>]*)? ?/?>")
_SIGNS_IN_A_ROW = re.compile(r"[!?*~^<>$#@_]{2}|([=+|-])\1\1")  # but "C++", "A+++" and " -- " are in use
_ENERGY_CLASS = re.compile(r"\bA ?\++", re.IGNORECASE)
_USEFUL_SYMBOLS = "°®©№⌀"
_NOTE_OR_GRADE = re.compile(r"\b[A-G][#*](?!\w)")  # "C#" and "A*"
# At either end of a title, or set off by signs. Elsewhere it may be a part of a name: "Yard Sale Signs".
_SALE = re.compile(r"(?:^|[^\w\s] ?)sale\b|\bsale ?(?:$|[^\w\s])", re.IGNORECASE)
_GIFT_CARD_VALUE = re.compile(r"[$£€] ?[\d.,]+|[\d.,]+ ?(?:[$£€]|usd|gbp|eur)", re.IGNORECASE)


class AuditedTitle(NamedTuple):
    """A title, with all that a rule may need to know."""

    written: str
    text: str  # plain, and without the brand and the phrases that the policy allows
    listings: Listings
    is_shared: bool
    policy: Policy
    lexicon: Lexicon


def findings(item: Row, policy: Policy, lexicon: Lexicon) -> tuple[str, ...]:
    """The names of the rules that an item's title breaks."""
    text = policy.patterns["allowed"].sub(" ", one_line(item["title"]))
    title = AuditedTitle(item["title"], text, item["listings"], bool(item.get(SHARES_TITLE)), policy, lexicon)
    # A brand is written as its owner writes it.
    brand = _brand(item)
    unbranded = title._replace(text=text.replace(brand, " ", 1)) if brand else title
    return tuple(name for name, breaks in RULES.items() if breaks(unbranded if name in _SPARE_THE_BRAND else title))


def _brand(item: Row) -> str:
    attributes = json.loads(item.get("attributes") or "{}")
    return next((one_line(str(value)) for name, value in attributes.items() if name.lower() == "brand" and value), "")


def _is_too_long(title: AuditedTitle) -> bool:
    limit = title.policy.max_characters
    return limit is not None and len(title.written) > limit


def _has_capitals(title: AuditedTitle) -> bool:
    return title.policy.forbid_capitals and shouts(title.text, title.policy, title.lexicon)


def _is_promotional(title: AuditedTitle) -> bool:
    if title.policy.patterns["promotional"].search(title.text):
        return True
    if not title.policy.forbid_promotion:
        return False
    terms = title.lexicon.terms
    promoting = (*terms.patterns["shipping"], *terms.patterns["price"])
    talk = [each[0] for each in find_talk(title.text, title.listings, terms) if each.re in promoting]
    if any(kind in title.text.lower() for kind in title.lexicon.money_products):
        # A gift card's title has its value, and the shop where it is spent.
        return not all(map(_GIFT_CARD_VALUE.fullmatch, talk))
    return bool(talk) or _SALE.search(title.text) is not None or any(find_listed_shops(title.text, title.lexicon))


def _has_signs(title: AuditedTitle) -> bool:
    policy = title.policy
    text = title.text
    if any(sign in text for sign in policy.forbidden_signs):
        return True
    if any(_is_apart_from_numbers(sign, text) for sign in policy.signs_only_with_numbers):
        return True
    if not policy.forbid_decoration:
        return False
    in_a_row = _SIGNS_IN_A_ROW.search(_ENERGY_CLASS.sub("", text))
    return bool(in_a_row or _TAG.search(title.written)) or any(map(_is_ornament, text))


def _is_apart_from_numbers(sign: str, text: str) -> bool:
    """It is not in "Style #4301", "#A12", "<10 lb", "20*30 cm" and the like."""
    if sign not in text:
        return False
    apart = rf"(?<!\d){re.escape(sign)}(?! ?[A-Za-z]{{0,4}}-?\d)"
    return bool(re.search(apart, _NOTE_OR_GRADE.sub("", text)))


def _is_ornament(sign: str) -> bool:
    """Such as stars and emoji."""
    return not sign.isascii() and unicodedata.category(sign) == "So" and sign not in _USEFUL_SYMBOLS


def _repeats_words(title: AuditedTitle) -> bool:
    limit = title.policy.max_uses_of_a_word
    if limit is None:
        return False
    uses: Counter[str] = Counter()
    before = ""
    for word in (part for token in tokens(fold(title.text)) for part in token.split("/")):
        is_unit = before[-1:].isdigit() and title.lexicon.unit_reader.after_number(f" {word}", 0)
        if len(word) > 1 and not has_digit(word) and not is_unit and word not in title.policy.repeatable:
            uses[word] += 1
        before = word
    return max(uses.values(), default=0) > limit


def _is_offensive(title: AuditedTitle) -> bool:
    return bool(title.policy.patterns["offensive"].search(title.text))


def _is_shared(title: AuditedTitle) -> bool:
    return title.policy.forbid_shared_titles and title.is_shared


RULES: dict[str, Callable[[AuditedTitle], bool]] = {
    "too_long": _is_too_long,
    "capitals": _has_capitals,
    "promotional": _is_promotional,
    "signs": _has_signs,
    "repeated_words": _repeats_words,
    "offensive": _is_offensive,
    "shared_title": _is_shared,
}
_SPARE_THE_BRAND = ("capitals", "signs")
