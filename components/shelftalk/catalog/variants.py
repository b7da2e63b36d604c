"""Exports in which a variant's row leans on its product's: Shopify's and WooCommerce's."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import count, takewhile

from shelftalk.catalog.formats.cells import Cells, Record
from shelftalk.catalog.settings import FileSettings
from shelftalk.catalog.tables import pick

Row = dict[str, str]
_INHERITED = ("title", "brand", "container", "category", "description")
_SIZE = re.compile(r"\bsizes?\b", re.IGNORECASE)
_MEASURE = re.compile(r"\b(?:length|weight|volume|capacity|amount|title)\b", re.IGNORECASE)
_COUNT = re.compile(r"\b(?:count|quantity|pack)\b", re.IGNORECASE)
_AMOUNT = re.compile(r"\d[\d.,/ ]*(?:[^\W\d_]{1,7}\.? ?){1,2}")
_SHOPIFY_OPTIONS = (1, 2, 3)
_SHOPIFY_NO_OPTION = "default title"
_SHOPIFY_OFFER = ("variantprice", "price", "variantsku", "sku")
_WOO_VALUES = re.compile(r"(?<!\\),")
_WOO_YES_NO = {"yes": "with", "no": "without"}


def shopify_rows(cells: Cells, columns: Mapping[str, str], settings: FileSettings) -> Iterator[Row]:
    # A pass of its own, as sorting in a spreadsheet can put a variant above its product.
    products: dict[str, tuple[Row, list[str]]] = {}
    for _, record in cells.rows():
        if _handle(record) and (row := pick(record, columns)).get("title"):
            products.setdefault(_handle(record), (row, [_cell(record, f"option{n}name") for n in _SHOPIFY_OPTIONS]))
    said = {name.lower() for name in settings.options_in_title}
    for _, record in cells.rows():
        row, values = pick(record, columns), [_cell(record, f"option{n}value") for n in _SHOPIFY_OPTIONS]
        if not (row.get("title") or any(values) or any(_cell(record, key) for key in _SHOPIFY_OFFER)):
            continue  # one more image
        product, names = products.get(_handle(record), ({}, []))
        values = ["" if value.lower() == _SHOPIFY_NO_OPTION else value for value in values]
        options = {name: value for name, value in zip(names, values, strict=False) if value}
        row = _variant(row, product, options)
        if row.get("title"):
            row["title"] += "".join(f", {value}" for name, value in options.items() if name.lower() in said)
        if _handle(record) and not row.get("id"):
            row["id"] = ":".join(filter(None, [_handle(record), *values]))
        yield row


def woo_rows(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[Row]:
    parents: dict[str, Row] = {}
    for _number, record in cells.rows():
        if "variable" in _cell(record, "type").lower():
            names = (_cell(record, "sku"), f"id:{_cell(record, 'id')}")
            parents |= dict.fromkeys(filter(None, names), pick(record, columns))
    for _number, record in cells.rows():
        row, options = pick(record, columns), dict(_woo_attributes(record))
        if parent := parents.get(_cell(record, "parent")):
            row["title"] = _in_words(row.get("title", ""), options)
        yield _variant(row, parent or {}, options)


def _woo_attributes(record: Record) -> Iterator[tuple[str, str]]:
    """Those with one value. Several are the choices that a product's variations have."""
    for n in takewhile(lambda n: f"attribute{n}name" in record, count(1)):
        if (value := _cell(record, f"attribute{n}value(s)")) and not _WOO_VALUES.search(value):
            yield _cell(record, f"attribute{n}name"), value.replace("\\,", ",")


def _in_words(name: str, options: Mapping[str, str]) -> str:
    """WooCommerce ends a variation's name with its values, and "Hoodie - Red, No" does not say what it lacks."""
    if not options or not name.endswith(listed := f" {', '.join(options.values())}"):
        return name
    words = (f"{_WOO_YES_NO[v.lower()]} {key}" if v.lower() in _WOO_YES_NO else v for key, v in options.items())
    return f"{name.removesuffix(listed)} {', '.join(words)}"


def _variant(row: Row, product: Row, options: Mapping[str, str]) -> Row:
    """Its own cells win."""
    given = {column: product.get(column, "") for column in _INHERITED}
    given["size"] = ", ".join(filter(None, (_size(name, value) for name, value in options.items())))
    given["attributes"] = json.dumps(options, ensure_ascii=False) if options else ""
    return row | {column: value for column, value in given.items() if not row.get(column)}


def _size(name: str, value: str) -> str:
    if _COUNT.search(name):
        return f"{value} count" if value.isdigit() else value if re.search(r"\d", value) else ""
    return value if _SIZE.search(name) or (_MEASURE.search(name) and _AMOUNT.fullmatch(value)) else ""


def _handle(record: Record) -> str:
    return _cell(record, "handle") or _cell(record, "urlhandle")


def _cell(record: Record, key: str) -> str:
    return record.get(key, "").strip()
