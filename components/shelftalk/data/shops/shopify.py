"""Shopify's export: a product's first row has its title, and each further row one more variant or image."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from shelftalk.data.columns import pick
from shelftalk.data.formats.cells import Cells, Record
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.amounts import with_measure
from shelftalk.data.shops.namesakes import Variant, telling_words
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

_OPTIONS = (1, 2, 3)
_NO_OPTION = "default title"
_HANDLE = ("handle", "urlhandle")
_OFFER = ("variantprice", "price", "variantsku", "sku")
# A product with no vendor gets the shop's name, and these are the names of a shop that has not been given one.
_NO_VENDOR = re.compile(
    r"(?:my store|mein shop|ma boutique|mi tienda|mijn winkel|il mio negozio|minha loja)(?: \d+)?|\S+\.myshopify\.com",
    re.IGNORECASE,
)
_TWO_NUMBERS = re.compile(r"(?P<first>\d+)-(?P<second>\d+)(?P<unit>(?:-[a-z]+)*)")
_AGES = ("-m", "-month", "-months", "-y", "-year", "-years")

INHERITANCE = Inheritance(
    own_keys=lambda record: [cell(record, *_HANDLE)] if cell(record, "title") else [],
    parent_key=lambda record: cell(record, *_HANDLE),
    columns=re.compile(
        r"title|body\(html\)|description|vendor|productcategory|(?:(?:standardized|custom)product)?type|tags|status"
        r"|published.*|option\d(?:name|linkedto)|giftcard|seo.*|googleshopping/(?!mpn).*|included/.*"
        r"|.*\(product\.metafields\..*"
    ),
)


class _Parent(NamedTuple):
    row: ShopRow
    options: list[str]  # their names
    linked: list[bool]  # for each option, whether its values are handles


def products(cells: Cells, columns: Mapping[str, str], settings: FileSettings) -> Iterator[ShopProduct]:
    parents: dict[str, _Parent] = {}
    for record in well_formed_records(cells):
        handle = cell(record, *_HANDLE)
        row = pick(record, columns)
        if handle and row.get("title") and handle not in parents:
            names = [cell(record, f"option{n}name") for n in _OPTIONS]
            linked = [bool(cell(record, f"option{n}linkedto")) for n in _OPTIONS]
            parents[handle] = _Parent(row, names, linked)
    named = {handle: (parent.row.get("brand", ""), parent.row["title"]) for handle, parent in parents.items()}
    versions = telling_words(named, _variants(cells, columns))
    return each_product(cells, columns, lambda record: _variant(record, columns, parents, versions, settings))


def _variants(cells: Cells, columns: Mapping[str, str]) -> Iterator[Variant]:
    for record in well_formed_records(cells):
        if variant := _which_variant(record, pick(record, columns)):
            yield variant


def _which_variant(record: Record, row: ShopRow) -> Variant | None:
    values = [cell(record, f"option{n}value") for n in _OPTIONS]
    if not (row.get("title") or any(values) or cell(record, *_OFFER)):
        return None  # one more image
    return cell(record, *_HANDLE), tuple("" if value.lower() == _NO_OPTION else value for value in values)


def _variant(
    record: Record,
    columns: Mapping[str, str],
    parents: Mapping[str, _Parent],
    versions: Mapping[Variant, str],
    settings: FileSettings,
) -> ShopProduct | None:
    row = pick(record, columns)
    variant = _which_variant(record, row)
    if variant is None:
        return None
    handle, values = variant
    parent = parents.get(handle, _Parent({}, [], []))
    options = {}
    for name, is_linked, written in zip(parent.options, parent.linked, values, strict=False):
        value = _from_handle(written) if is_linked else written
        if value:
            options[name] = value

    row = fill_from_parent(row, parent.row, options)
    row["id"] = row.get("id") or variant_id(handle, list(values))
    measure = f"{cell(record, 'unitpricetotalmeasure')} {cell(record, 'unitpricetotalmeasureunit')}"
    row = with_measure(row, measure.strip())

    mended = {"title": row["title"]}
    if _NO_VENDOR.fullmatch(row["brand"]):
        mended["brand"] = ""
    # This title is never shown, as `mended` replaces it. Existing pins are stored under it, with these options.
    if row["title"] and settings.options_in_title:
        row["title"] += "".join(f", {value}" for name, value in options.items() if settings.speaks(name))
    version = {"Version": versions[variant]} if variant in versions else {}
    return ShopProduct(row, version | options, mended, is_variant=bool(options))


def _from_handle(handle: str) -> str:
    """A handle has a hyphen for any sign, so "1-5-oz" may be 1.5, 1/5 or 1 to 5. Then it is better not said."""
    match = _TWO_NUMBERS.fullmatch(handle)
    if not match or match["unit"] in _AGES:
        return handle
    first, second, unit = match.groups()
    is_decimal = len(second) == 1 and (first == "0" or len(first) > 1 or first > second)  # "16-9-oz" and "9-5"
    return f"{first}.{second}{unit.replace('-', ' ')}" if is_decimal else ""
