"""Square's item library: a row for each variation, with its item's name."""

import re
from collections.abc import Iterator, Mapping

from shelftalk.data.columns import pick
from shelftalk.data.formats.cells import Cells, Record
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.product import ShopProduct, cell, each_product, fill_from_parent

_OPTIONS = range(1, 7)
_NO_VARIATION = "regular"  # what Square calls the only one
_GARMENT_SIZE = re.compile(r"\d?X*[SL]|M")


def products(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[ShopProduct]:
    return each_product(cells, columns, lambda record: _variation(record, columns))


def _variation(record: Record, columns: Mapping[str, str]) -> ShopProduct:
    options = {cell(record, f"optionname{n}"): cell(record, f"optionvalue{n}") for n in _OPTIONS}
    options = {name: value for name, value in options.items() if value}
    name = cell(record, "variationname")
    if not options and name.lower() not in ("", _NO_VARIATION):
        # As with Shopify's "Title", the value is a size only if it is an amount.
        options = {"Size" if _GARMENT_SIZE.fullmatch(name) else "Title": name}
    row = fill_from_parent(pick(record, columns), {}, options)
    row["id"] = row.get("id") or cell(record, "token")
    return ShopProduct(row, options, is_variant=bool(options))
