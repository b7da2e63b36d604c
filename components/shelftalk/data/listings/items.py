"""The items of the tasks on listings."""

from collections.abc import Iterable, Iterator, Sequence

from shelftalk.common.batching import Gathered
from shelftalk.data.items import ItemKind
from shelftalk.data.listings.gather import each_listing, each_product
from shelftalk.data.listings.product import INPUTS
from shelftalk.data.rows import LISTINGS, Row, Screened
from shelftalk.storage.files import digest


class EachListing(ItemKind):
    table = LISTINGS
    inputs = INPUTS
    echoed = ("id", "title")
    shown = ("title",)
    has_listings = True

    def gather(self, rows: Iterable[Screened]) -> Iterator[Gathered]:
        return each_listing(rows)


class EachProduct(ItemKind):
    table = LISTINGS
    inputs = INPUTS
    echoed = ("product_id",)
    shown = ("some_listings",)
    has_listings = True

    def gather(self, rows: Iterable[Screened]) -> Iterator[Gathered]:
        return each_product(rows)

    def own_rows(self, item: Row) -> Sequence[Row]:
        return self.rows_read(item)

    def cache_key(self, item: Row) -> str:
        """Its title also depends on the boilerplate that was learned from the whole file."""
        boilerplate = item["listings"].boilerplate
        return digest(self.source(item), sorted(boilerplate)) if boilerplate else self.source(item)
