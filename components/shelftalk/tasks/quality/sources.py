"""A file whose titles are to be judged: listings, or a catalog in any layout."""

import json
from collections.abc import Iterator
from functools import partial

from shelftalk.data.read import Source
from shelftalk.data.rows import LISTINGS
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.product import ShopProduct, as_row
from shelftalk.text.spans import OPTION_MARK


def open_titles(path: str, settings: FileSettings) -> Source:
    """It holds listings if a product_id groups its rows, or if the names of listings' columns fit it better."""
    as_listings = partial(Source, path, settings, table=LISTINGS)
    if settings.listings_columns is not None or "product_id" in settings.columns:
        return as_listings()
    catalog = CatalogTitles(path, settings, required=())
    if catalog.is_a_shops_export:
        return catalog
    listings = as_listings(required=())
    # Such as listing_id and listing_title.
    found = listings.columns.keys() & {"id", "title"}
    named_as_listings = any(listings.columns[column] != catalog.columns.get(column) for column in found)
    if "title" not in catalog.columns or named_as_listings or _has_products(listings):
        return as_listings()
    return catalog


def _has_products(listings: Source) -> bool:
    """Many catalogs call their one id product_id. Then no two rows have the same."""
    if "product_id" not in listings.columns:
        return False
    if "id" in listings.columns:
        return True
    seen = set()
    for row in listings:
        if row["product_id"] and hash(row["product_id"]) in seen:
            return True
        seen.add(hash(row["product_id"]))
    return False


class CatalogTitles(Source):
    """A catalog's rows as listings, each with the title that a marketplace would be sent."""

    @property
    def is_a_shops_export(self) -> bool:
        return self.layout.is_a_shop

    def __iter__(self) -> Iterator[dict[str, str]]:
        # Every option tells variants apart, whichever of them are spoken.
        settings = self._settings.model_copy(update={"options_in_title": None})
        for product in self.layout.products(self.cells, self.columns, settings):
            row = as_row(product._replace(options={}), settings)
            # A feed has each variant's own title. A shop's export has the product's, and the options beside it.
            if self.is_a_shops_export and row.get("title"):
                row["title"] = _with_all_options(product, settings)
            yield row | {"attributes": _attributes(row)}


def _with_all_options(product: ShopProduct, settings: FileSettings) -> str:
    row = as_row(product, settings)
    size = row.get("size", "")
    if product.is_variant and size and not row["title"].endswith(f" {size}"):
        return f"{row['title']} {OPTION_MARK} {size}"
    return row["title"]


def _attributes(row: dict[str, str]) -> str:
    """A listing has its brand among its attributes. A catalog's may be any text, which no judge can read."""
    try:
        given = json.loads(row.get("attributes") or "{}")
    except (ValueError, RecursionError):
        given = {}
    attributes = given if isinstance(given, dict) else {}
    # Shopify's vendor is often the shop, which a title rightly lacks.
    if row.get("brand") and row["brand"] in row["title"]:
        attributes.setdefault("brand", row["brand"])
    return json.dumps(attributes) if attributes else ""
