"""From rows of listings, in any order and any number, to the items that each task's systems are given."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

from shelftalk.common.batching import Gathered
from shelftalk.common.spool import Spool
from shelftalk.data.label_source import LABEL_SOURCE
from shelftalk.data.listings.boilerplate import boilerplate_in, learn_boilerplate
from shelftalk.data.listings.product import Listings
from shelftalk.data.listings.title_owners import TitleOwners
from shelftalk.data.rounded_ids import is_rounded
from shelftalk.data.rows import MALFORMED, Row, Screened

SHARES_TITLE = "shares_title"
_LISTINGS_SHOWN = 3
# Boilerplate is learned from this many titles, and from no more than a few of any product.
_TITLES_TO_LEARN_FROM = 10_000
_OF_ONE_PRODUCT = 20


def _by_product(rows: Iterable[Screened]) -> closing[Spool]:
    return closing(Spool((group_key(row), (row, reason)) for row, reason in rows))


def group_key(row: Row) -> str:
    """What the listings of one product share. It is empty for a rounded id, which may stand for many products."""
    product_id = str(row.get("product_id", ""))
    return "" if is_rounded(product_id) else product_id


def each_listing(rows: Iterable[Screened]) -> Iterator[Gathered]:
    """Every row, with its product's listings, one product after another. A row without a product stands alone.

    Under SHARES_TITLE, it says whether another product has its title. If no row has a product_id, each is a product.
    Otherwise a row without one shares with none, as it may be one more seller's.
    """
    of_products = TitleOwners()
    of_lone_rows = TitleOwners()

    def noting_titles() -> Iterator[Screened]:
        for place, (row, reason) in enumerate(rows):
            if not reason:
                owners = of_products if row["product_id"] else of_lone_rows
                owners.add(row["title"], row["product_id"] or str(place))
            yield row, reason

    with _by_product(noting_titles()) as spool:
        for group in spool.groups():
            listings = Listings([row for _, (row, reason) in group if not reason])
            for place, (row, reason) in group:
                if spool.has_keys:
                    shared = bool(row["product_id"]) and of_products.is_shared(row["title"])
                else:
                    shared = of_lone_rows.is_shared(row["title"])
                yield Gathered(place, {**row, "listings": listings, SHARES_TITLE: shared}, reason)


def each_product(rows: Iterable[Screened]) -> Iterator[Gathered]:
    """In the order of their first listings. A product is unusable only if all of its listings are.

    If no row has a product_id, each is a product, under its own id.
    """
    with _by_product(rows) as spool:
        learned = learn_boilerplate(list(_sample(spool)))
        for place, group in enumerate(spool.groups()):
            first_place, (first, fault) = group[0]
            usable = [row for _, (row, reason) in group if not reason]
            if spool.has_keys and not first["product_id"] and not fault.startswith(MALFORMED):
                # Its id could be another product's product_id.
                usable = []
                fault = f"item {first_place + 1} has no product_id"
            product_id = first["product_id"]
            if not product_id and not spool.has_keys:
                product_id = first["id"]
            yield Gathered(place, _product(product_id, usable, learned), "" if usable else fault, len(group))


def _sample(spool: Spool) -> Iterator[list[str]]:
    room = _TITLES_TO_LEARN_FROM
    for group in spool.shuffled_groups():
        titles = sorted({row["title"] for row, reason in group if not reason})[:_OF_ONE_PRODUCT]
        yield titles
        room -= max(len(titles), 1)
        if room <= 0:
            break


def _product(product_id: str, rows: Sequence[Row], learned: frozenset[str]) -> Row:
    listings = Listings(rows, boilerplate_in([row["title"] for row in rows], learned))
    about = {column: _commonest(rows, column) for column in ("category", "product_title")}
    with_that_label = [row for row in rows if row.get("product_title") == about["product_title"]]
    about[LABEL_SOURCE] = _commonest(with_that_label, LABEL_SOURCE)
    some = " | ".join(list(dict.fromkeys(listings.titles))[:_LISTINGS_SHOWN])
    return {"product_id": product_id, **about, "some_listings": some, "listings": listings}


def _commonest(rows: Sequence[Row], column: str) -> str:
    counts = Counter(sorted(row[column] for row in rows if row.get(column)))
    return str(max(counts, key=counts.__getitem__, default=""))
