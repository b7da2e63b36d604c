"""WooCommerce's export, whose header is in the shop's language. A variation names its parent."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from itertools import chain

from shelftalk.data.columns import pick
from shelftalk.data.formats.cells import Cells, Record, column_key
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.options import in_words
from shelftalk.data.shops.product import (
    Inheritance,
    ShopProduct,
    ShopRow,
    cell,
    each_product,
    fill_from_parent,
    well_formed_records,
)

# In English, German, French, Spanish, Italian and Dutch.
NAMES = {
    "title": ("name", "nom", "nombre", "nome", "naam"),
    "brand": ("brands", "marken", "marques", "marcas", "marchi", "merken"),
    "category": ("categories", "kategorien", "catégories", "categorías", "categorie", "categorieën"),
    "description": ("beschreibung", "descripción", "descrizione", "beschrijving"),
}
_TYPE = ("type", "typ", "tipo")
_SKU = ("sku", "artikelnummer", "ugs")
_PARENT = ("parent", "übergeordnetesprodukt", "superior", "genitore", "hoofd")
_ATTRIBUTE = re.compile(r"(?:att?ribut[eo]?|attribuut|eigenschap)(\d+)")
_ATTRIBUTE_NAME = re.compile("name|nom|naam")
_ATTRIBUTE_VALUES = re.compile("val|wert|waarde")
_LISTED = re.compile(r"(?<!\\),")
_LINE_BREAK = re.compile(r"(?<!\\)\\n")

Attributes = list[tuple[str, str]]  # for each attribute, the keys of the columns with its name and with its values

INHERITANCE = Inheritance(
    own_keys=lambda record: _keys_of_a_parent(record),
    parent_key=lambda record: cell(record, *_PARENT),
    columns=re.compile("|".join(["shortdescription", "description", "tags", *chain(*NAMES.values())])),
)


def fits(keys: Set[str]) -> bool:
    """Other exports have a type and a parent too, but no name or attributes beside them."""
    if keys.isdisjoint(_TYPE):
        return False
    has_parents = not keys.isdisjoint(_PARENT) and not keys.isdisjoint(NAMES["title"])
    return has_parents or any("(" in values for _, values in _attribute_columns(keys))  # "value(s)"


def products(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[ShopProduct]:
    parents: dict[str, ShopRow] = {}
    for record in well_formed_records(cells):
        if keys := _keys_of_a_parent(record):
            parents |= dict.fromkeys(keys, pick(record, columns))
    attributes = _attribute_columns(set(map(column_key, cells.columns)))
    return each_product(cells, columns, lambda record: _product(record, columns, parents, attributes))


def _keys_of_a_parent(record: Record) -> list[str]:
    if "variable" not in cell(record, *_TYPE).lower():
        return []
    return list(filter(None, (cell(record, *_SKU), f"id:{cell(record, 'id')}")))


def _attribute_columns(keys: Set[str]) -> Attributes:
    numbered = defaultdict(list)
    for key in sorted(keys):
        if match := _ATTRIBUTE.search(key):
            numbered[int(match[1])].append(key)
    found = []
    for number in sorted(numbered):
        names = filter(_ATTRIBUTE_NAME.search, numbered[number])
        values = filter(_ATTRIBUTE_VALUES.search, numbered[number])
        found += list(zip(names, values, strict=False))
    return found


def _product(
    record: Record, columns: Mapping[str, str], parents: Mapping[str, ShopRow], attributes: Attributes
) -> ShopProduct:
    # Several values are the choices that a product's variations have.
    values = {cell(record, name): _items(cell(record, listed)) for name, listed in attributes}
    options = {name: items[0] for name, items in values.items() if len(items) == 1}
    row = pick(record, columns)
    parent = parents.get(cell(record, *_PARENT))
    if parent:
        row["title"] = _with_words_for_values(row.get("title", ""), options)
    row = fill_from_parent(row, parent or {}, options)
    row["description"] = _LINE_BREAK.sub("\n", row["description"]).replace("\\\\n", "\\n")
    # The attributes of any other product only describe it.
    is_variant = bool(parent) or "variation" in cell(record, *_TYPE).lower()
    mended = {"brand": _brand(row["brand"])}
    return ShopProduct(row, options if is_variant else {}, mended, is_variant)


def _items(listed: str) -> list[str]:
    return [item.strip().replace("\\,", ",") for item in _LISTED.split(listed) if item.strip()]


def _brand(listed: str) -> str:
    """Brands form a tree, as in "Acme Foods, Acme Foods > Harrow Lane". Shoppers know the last name of a branch."""
    branches = [item.split(" > ") for item in _items(listed.replace(" &gt; ", " > "))]
    owners = {name for branch in branches for name in branch[:-1]}
    return ", ".join(branch[-1] for branch in branches if branch[-1] not in owners)


def _with_words_for_values(name: str, options: Mapping[str, str]) -> str:
    """WooCommerce ends a variation's name with its values: "Hoodie - Red, No"."""
    listed = f" {', '.join(options.values())}"
    if not options or not name.endswith(listed):
        return name
    spoken = ", ".join(in_words(option, value) for option, value in options.items())
    return f"{name.removesuffix(listed)} {spoken}"
