"""A product as a shop's export gives it, and the steps that all exports share on the way to its row."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from shelftalk.data.cleaning import clean_cell, clean_row
from shelftalk.data.columns import malformed_row, pick
from shelftalk.data.formats.cells import Cells, Record
from shelftalk.data.rows import EARLIER_SOURCE, MALFORMED, PRODUCT_COLUMNS, source_digest
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.options import size_in, with_options

ShopRow = dict[str, str]
_INHERITED = ("title", "brand", "container", "category", "description")


class ShopProduct(NamedTuple):
    row: ShopRow
    options: Mapping[str, str] = {}  # such as {"Color": "Red"}, which tell a product's variants apart
    mended: Mapping[str, str] = {}  # cells to use in place of those in `row`, which stays as it was written
    is_variant: bool = False
    record: Record = {}  # all the file's cells for it


class Inheritance(NamedTuple):
    """How an export that writes a product's cells only once leaves them to the rows of its variants."""

    own_keys: Callable[[Record], Iterable[str]]  # by which variants name this row. A variant's row has none.
    parent_key: Callable[[Record], str]
    columns: re.Pattern[
        str
    ]  # matches the keys of those that describe the product. A SKU or a price is never inherited.


def each_product(
    cells: Cells, columns: Mapping[str, str], read: Callable[[Record], ShopProduct | None]
) -> Iterator[ShopProduct]:
    """`read` gives None for a record that is no product."""
    for _, record in cells.rows():
        if malformed := malformed_row(cells, record, columns):
            yield ShopProduct(malformed, record=record)
        elif product := read(record):
            yield product._replace(record=record)


def well_formed_records(cells: Cells) -> Iterator[Record]:
    """For a first pass that finds the parents. Sorting in a spreadsheet can put a variant above its product."""
    return (record for _, record in cells.rows() if MALFORMED not in record)


def fill_from_parent(row: ShopRow, parent: Mapping[str, str], attributes: Mapping[str, str]) -> ShopRow:
    """Fills a variant's empty cells from its parent's row, and from its own attributes."""
    given = {column: parent.get(column, "") for column in _INHERITED}
    given["size"] = size_in(attributes)
    given["attributes"] = json.dumps(attributes, ensure_ascii=False) if attributes else ""
    return row | {column: value for column, value in given.items() if not clean_cell(row.get(column, ""))}


def variant_id(handle: str, values: list[str]) -> str:
    return ":".join(filter(None, [handle, *values])) if handle else ""


def as_row(product: ShopProduct, settings: FileSettings) -> ShopRow:
    """The product's row, cleaned, and with its options in the title."""
    row = clean_row({**product.row, **product.mended}, product.is_variant)
    if product.options and row.get("title"):
        chosen = {name: value for name, value in product.options.items() if settings.speaks(name)}
        row["title"] = with_options(row["title"], chosen, row.get("size", ""))
    if row != product.row:
        as_written = dict.fromkeys(PRODUCT_COLUMNS, "") | product.row
        if any(row.get(column, "") != as_written[column] for column in PRODUCT_COLUMNS):
            row[EARLIER_SOURCE] = source_digest([as_written], PRODUCT_COLUMNS)
    return row


def as_listing(product: ShopProduct, columns: Mapping[str, str], settings: FileSettings) -> ShopRow:
    """A variant's row without its options, so that all the variants of a product get one title, and need one pin."""
    own_attributes = pick(product.record, columns).get("attributes", "")
    return as_row(product._replace(options={}, mended={**product.mended, "attributes": own_attributes}), settings)


def cell(record: Record, *keys: str) -> str:
    """The first of these columns that is filled."""
    for key in keys:
        if text := record.get(key, "").strip():
            return text
    return ""
