"""Drafts of product titles."""

from collections.abc import Iterator, Sequence

from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.tokens import tokens
from shelftalk.data.rows import Row
from shelftalk.lifecycle.review.correction_check import clean_title
from shelftalk.lifecycle.teaching.guides.base import Draft, Example, Guide, commonest_titles, repetitions
from shelftalk.lifecycle.teaching.guides.injection import injected_text
from shelftalk.tasks.product import fact_check
from shelftalk.tasks.product.task import PRODUCT
from shelftalk.text.lexicon import Lexicon

_LISTINGS_SHOWN = 20
_MOST_CHARACTERS = 150


def _prompt(*titles: str) -> str:
    return "\n".join(f"listing: {title}" for title in titles)


class ProductGuide(Guide):
    file = "product.md"
    order = "Each message has the listings of one product. Reply with its title on one line, and with nothing else."
    examples = (
        Example(
            _prompt(
                "kestrow ht 480 cordless hedge trimmer 18v green",
                "NEW!! Kestrow HT-480 18V Hedge Trimmer FREE SHIPPING",
                "kestrow ht480 18v cordless trimmer green + gloves - Garden Outlet",
            ),
            "Kestrow HT-480 18V Cordless Hedge Trimmer Green",
        ),
        Example(
            _prompt("ORLUND Q5 64GB SMARTPHONE BLACK 4006381333931 refurbished, 12 months warranty"),
            "Orlund Q5 64GB Smartphone Black",
        ),
        Example(
            _prompt("velmora vw814 8kg washing machine white", "washing machine velmora vw814 best price 8kg"),
            "Velmora VW814 8kg Washing Machine",
        ),
    )

    def prompt(self, item: Row) -> str:
        return _prompt(*commonest_titles(item["listings"], _LISTINGS_SHOWN))

    def read(self, answer: Sequence[str], item: Row, lexicon: Lexicon) -> Draft:
        title = clean_title(answer[0])
        return Draft(title, _faults(title, item["listings"], lexicon), {PRODUCT.label: title})


def _faults(title: str, listings: Listings, lexicon: Lexicon) -> list[str]:
    if len(title) > _MOST_CHARACTERS:
        return [f"has {len(title)} characters, and the limit is {_MOST_CHARACTERS}"]
    # The second check also knows the shops' names that were learned from the whole file.
    faults = fact_check.check(title, listings.rows, lexicon) or fact_check.faults(title, listings, lexicon)
    return faults or [
        *injected_text(title, listings.titles, lexicon),
        *repetitions(title),
        *_only_one_word(title, listings),
    ]


def _only_one_word(title: str, listings: Listings) -> Iterator[str]:
    """The fact check asks only for the brand and a model number, and many products have no such number."""
    if len(tokens(title)) == 1 and listings.token_lengths.shortest > 1:
        yield "does not name the product"
