"""What a shop leaves in a title that the word lists alone can find: barcodes, web addresses and its name."""

import re
from collections.abc import Iterator

from shelftalk.data.listings.seller_talk import Bounds, find_terms
from shelftalk.data.listings.tokens import key
from shelftalk.text.lexicon import Lexicon

# UPC, EAN and GTIN. A spreadsheet may have dropped a leading zero.
_BARCODE = re.compile(r"(?:\b(?:upc|ean|gtin|barcode)\W{0,3})?(?<![\w./-])\d{11,14}(?![\w/-]|\.\d)", re.IGNORECASE)
# "at shop.example.com/sale"
_DOMAIN = re.compile(
    r"(?:\b(?:at|from|by) )?(?<![\w.-])(?:https?://)?[\w-]{2,40}(?:\.[\w-]{2,40}){0,2}"
    r"\.(?:com|net|org|biz|shop|store|co\.uk|de|fr|ca|eu|au|nz)\b(?![.-]\w)(?:/\S*)?",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r" \w")
_LAST_PART = re.compile(r"(?: [-–—] |\|)(?P<name>[^|\d–—-]{1,40})$")  # " | Bargain Barn"


def find_barcodes(title: str) -> list[Bounds]:
    return [match.span() for match in _BARCODE.finditer(title)]


def find_listed_shops(title: str, lexicon: Lexicon) -> Iterator[Bounds]:
    for match in _DOMAIN.finditer(title):
        # One that runs on into the title is its brand: "Acme.com 4-Port Hub".
        if match.start() or not _RUNS_ON.match(title, match.end()):
            yield match.span()
    last = _LAST_PART.search(title)
    if last and key(title[: last.start()]) and any(find_terms(last["name"], lexicon.terms, "shops")):
        yield last.span()
