"""Takes out of one listing what is not about the product: sellers' talk, shops' names and barcodes."""

import re
import unicodedata
from collections.abc import Iterator

from shelftalk.data.listings.edges import edges
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.seller_talk import Bounds, cut_out_all, without_talk
from shelftalk.data.listings.shop_marks import find_barcodes, find_listed_shops
from shelftalk.text.clean import one_line
from shelftalk.text.lexicon import Lexicon

_CUT_OFF_WORD = re.compile(r"(?<=\w) [^\W\d]{1,20}\.\.\.$")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_KEPT_SYMBOLS = "°"


def clean_listing(title: str, listings: Listings, lexicon: Lexicon) -> str:
    title = _NOT_ASCII.sub(lambda sign: " " if _is_ornament(sign[0]) else sign[0], one_line(title))
    title = _CUT_OFF_WORD.sub("", title)
    title = cut_out_all(title, lambda text: [*find_shops(text, listings, lexicon), *find_barcodes(text)])
    return without_talk(title, listings, lexicon.terms)


def _is_ornament(sign: str) -> bool:
    """Such as stars, emoji and the trademark sign."""
    return unicodedata.category(sign) == "So" and sign not in _KEPT_SYMBOLS


def find_shops(title: str, listings: Listings, lexicon: Lexicon) -> list[Bounds]:
    """The shops' names that recur across the file's products, and those that the word lists know."""
    return [*_learned(title, listings, lexicon), *find_listed_shops(title, lexicon)]


def _learned(title: str, listings: Listings, lexicon: Lexicon) -> Iterator[Bounds]:
    if not listings.boilerplate:
        return
    for edge in edges(title):
        # "| Black" and "| Running Shoes" can recur just as a shop's name does.
        if edge.phrase in listings.boilerplate and not lexicon.describing_words.intersection(edge.phrase.split()):
            yield edge.start, edge.end
