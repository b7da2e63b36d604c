"""From rows of listings to the items that each task's systems are given."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from shelftalk.listings.product import Listings

Row = Mapping[str, Any]
_LISTINGS_SHOWN = 3


def each_listing(rows: Sequence[Row], reasons: Sequence[str]) -> tuple[list[Row], list[str]]:
    """Every row, with its product's listings. One without a product stands alone."""
    groups = defaultdict(list)
    for row, reason in zip(rows, reasons, strict=True):
        if row["product_id"] and not reason:
            groups[row["product_id"]].append(row)
    products = {product: Listings(group) for product, group in groups.items()}
    return [{**row, "listings": products.get(row["product_id"]) or Listings([row])} for row in rows], list(reasons)


def each_product(rows: Sequence[Row], reasons: Sequence[str]) -> tuple[list[Row], list[str]]:
    """In the order of their first listings. A product is unusable only if all of its listings are."""
    groups: dict[str | int, list[tuple[Row, str]]] = defaultdict(list)
    for at, (row, reason) in enumerate(zip(rows, reasons, strict=True)):
        groups[row["product_id"] or at].append(
            (row, reason if row["product_id"] else f"item {at + 1} has no product_id")
        )
    items: list[Row] = []
    faults = []
    for group in groups.values():
        usable = [row for row, reason in group if not reason]
        listings = Listings(usable)
        about = {column: _commonest(usable, column) for column in ("category", "product_title")}
        some = " | ".join(list(dict.fromkeys(listings.titles))[:_LISTINGS_SHOWN])
        items.append({"product_id": group[0][0]["product_id"], **about, "some_listings": some, "listings": listings})
        faults.append("" if usable else group[0][1])
    return items, faults


def _commonest(rows: Sequence[Row], column: str) -> str:
    counts = Counter(sorted(row[column] for row in rows if row.get(column)))
    return str(max(counts, key=counts.__getitem__, default=""))
