"""An offer's title: its brand, the title of its product, and the options that tell it from the other variants."""

import re

from shelftalk.data.feed.offers import Offer, Option
from shelftalk.tasks.product.evidence.words import form_of, forms_in, split_words
from shelftalk.tasks.product.feed.amounts import amount_key
from shelftalk.tasks.product.feed.shortening import shortened_to
from shelftalk.tasks.product.systems.consensus.tidying import LONGEST_TITLE
from shelftalk.text.brands import find_brand
from shelftalk.text.lexicon import Lexicon

_BEFORE_AN_OPTION = " - "  # as in Google's own examples
_BETWEEN_PARTS = re.compile(r"[,|()]| [-/] ")
# A product's title leaves these out as sellers' talk, but a shopper must not take such an offer for a new one.
_CONDITION = re.compile(
    r"\b(?:refurbished|reconditioned|renewed|pre[ -]?owned|second[ -]hand|open[ -]box|ex[ -]display|for parts|faulty"
    r"|(?<!never )(?<!not )used(?! (?:as|by|for|in|on|to|with)\b))\b",
    re.IGNORECASE,
)


def offer_title(title: str, offer: Offer, lexicon: Lexicon, *, is_alone: bool) -> str:
    """It is empty if it cannot be made to fit Google's limit. `is_alone` is for a product's only offer."""
    options = list(offer.options)
    if is_alone and (condition := _CONDITION.search(offer.title)):
        options.append(Option(condition[0], condition[0].title()))
    missing = [option for option in options if not _says(title, option, offer, lexicon)]
    ending = "".join(dict.fromkeys(_BEFORE_AN_OPTION + option.phrase for option in missing))
    room = LONGEST_TITLE - len(ending)

    if offer.brand and not _names_the_brand(title, offer.brand):
        with_brand = f"{offer.brand} {title}"
        if len(with_brand) <= room:
            return with_brand + ending
    said = [option.value for option in options if option not in missing]
    fitted = shortened_to(room, title, [offer.brand, *said], lexicon)
    return fitted + ending if fitted else ""


def _names_the_brand(title: str, brand: str) -> bool:
    """Its first word is enough at the start: "Norvik Tea" needs no "Norvik Trading Co." before it."""
    return bool(find_brand(title, brand)) or form_of(title.partition(" ")[0]) == form_of(brand.partition(" ")[0])


def _says(title: str, option: Option, offer: Offer, lexicon: Lexicon) -> bool:
    if brand := find_brand(title, offer.brand):  # "Black Diamond" says no color
        start, end = brand
        title = f"{title[:start]} {title[end:]}"
    forms = forms_in(title)
    if form_of(option.phrase) in forms or _has_the_amount(title, option.value, lexicon):
        return True
    # A bare "8" or "M" is the size only where the shop wrote it as one: "Cotton Tee - M".
    value = form_of(option.value)
    is_set_apart = value in map(form_of, _BETWEEN_PARTS.split(offer.title)[1:])
    is_last_letter = value.isalpha() and offer.title.endswith(f" {option.value}")
    return value in forms and (is_set_apart or is_last_letter)


def _has_the_amount(title: str, value: str, lexicon: Lexicon) -> bool:
    """In another spelling: "28 Count" for "28 ct"."""
    wanted = [amount_key(word) for word in split_words(value, lexicon, lexicon.unit_reader)]
    in_the_title = set(map(amount_key, split_words(title, lexicon, lexicon.unit_reader)))
    return bool(wanted) and all(wanted) and in_the_title.issuperset(wanted)
