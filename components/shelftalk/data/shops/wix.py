"""Wix's export: a row for each product, and below it one for each variant, which has only its options and its SKU."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shelftalk.data.columns import pick
from shelftalk.data.formats.cells import Cells, Record
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.product import (
    Inheritance,
    ShopProduct,
    ShopRow,
    cell,
    each_product,
    fill_from_parent,
    variant_id,
    well_formed_records,
)

_OPTIONS = range(1, 7)
_HANDLE = ("handleid", "handle")
_SWATCH = re.compile(r"^(?:#[0-9a-f]{3,8}|rgba?\([^)]*\)):", re.IGNORECASE)  # "#000000:Black"

INHERITANCE = Inheritance(
    own_keys=lambda record: [cell(record, *_HANDLE)] if _kind(record) == "product" else [],
    parent_key=lambda record: cell(record, *_HANDLE),
    columns=re.compile(
        r"name|(?:plain)?description|brand|collection|(?:primary)?categoryslugs?|ribbon|productimageurl"
        r"|productoption(?:name|type)\d|additionalinfo.*|customtext.*"
    ),
)


class _Parent(NamedTuple):
    row: ShopRow
    options: list[str]  # their names


def products(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[ShopProduct]:
    parents: dict[str, _Parent] = {}
    with_variants = set()
    for record in well_formed_records(cells):
        if _kind(record) == "variant":
            with_variants.add(cell(record, *_HANDLE))
        elif _kind(record) != "media":
            names = [cell(record, f"productoptionname{n}") for n in _OPTIONS]
            parents.setdefault(cell(record, *_HANDLE), _Parent(pick(record, columns), names))

    def read(record: Record) -> ShopProduct | None:
        handle = cell(record, *_HANDLE)
        if _kind(record) == "media" or (_kind(record) == "product" and handle in with_variants):
            return None
        parent = parents.get(handle, _Parent({}, []))
        values = [_value(record, n) for n in _OPTIONS]
        options = {name: value for name, value in zip(parent.options, values, strict=False) if value}
        row = fill_from_parent(pick(record, columns), parent.row, options)
        row["id"] = row.get("id") or variant_id(handle, values)
        return ShopProduct(row, options, is_variant=bool(options))

    return each_product(cells, columns, read)


def _kind(record: Record) -> str:
    return cell(record, "fieldtype").lower()


def _value(record: Record, number: int) -> str:
    """Nothing where the row lists several choices."""
    value = cell(record, f"productoptiondescription{number}", f"productoptionchoices{number}")
    return "" if ";" in value else _SWATCH.sub("", value)
