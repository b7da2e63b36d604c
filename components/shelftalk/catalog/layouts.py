"""The names that exports give our columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from shelftalk.catalog import variants
from shelftalk.catalog.formats.cells import Cells, column_key
from shelftalk.catalog.rows import CATALOG, LISTINGS, Table
from shelftalk.catalog.settings import FileSettings
from shelftalk.catalog.tables import pick

Names = Mapping[str, Sequence[str]]  # for a column of ours, the likeliest first


def _as_written(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[dict[str, str]]:
    return (pick(record, columns) for _, record in cells.rows())


class Layout(NamedTuple):
    name: str = ""
    table: Table = CATALOG
    signs: tuple[str, ...] = ()  # a file that has all these columns has this layout
    names: Names = {}  # in place of the usual ones
    rows: Callable[[Cells, Mapping[str, str], FileSettings], Iterator[dict[str, str]]] = _as_written
    made: Mapping[str, str] = {}  # what `rows` makes a column from, if the file has none


_TITLES = ("product_name", "item_title", "item_name", "name")
_CATEGORIES = ("categories", "category_name", "product_type", "product_category", "google_product_category")
# Not "vendor" or "manufacturer", which are often another firm than the brand, and a wrong brand is worse than none.
_USUAL: dict[str, Names] = {
    CATALOG.name: {
        "id": ("sku", "item_id", "product_id", "offer_id", "item_number", "tcin", "asin"),
        "title": ("product_title", *_TITLES),
        "brand": ("brand_name", "brands"),
        "container": ("package_type",),
        "size": ("pack_size", "package_size", "net_content"),
        "category": (*_CATEGORIES, "breadcrumbs"),
        "description": ("product_description", "long_description", "short_description", "summary"),
    },
    LISTINGS.name: {
        "id": ("listing_id", "offer_id", "item_id"),
        "title": ("listing_title", "offer_title", *_TITLES),
        "product_id": ("cluster_id",),
        "category": _CATEGORIES,
    },
}
_SHOPIFY: Names = {"id": (), "brand": ("vendor",), "category": ("type", "product_category")}
_SHOPIFY_MADE = {"id": "the handle and option values", "size": "the options"}
_LAYOUTS = (
    Layout(
        "Shopify",
        signs=("handle", "title"),
        names={**_SHOPIFY, "description": ("body (html)",)},
        rows=variants.shopify_rows,
        made=_SHOPIFY_MADE,
    ),
    Layout("Shopify", signs=("url handle", "title"), names=_SHOPIFY, rows=variants.shopify_rows, made=_SHOPIFY_MADE),
    Layout("WooCommerce", signs=("type", "name", "parent"), rows=variants.woo_rows, made={"size": "the attributes"}),
    Layout(
        "PriceRunner",
        LISTINGS,
        signs=("product id", "product title", "cluster id"),
        names={
            "id": ("product id",),
            "title": ("product title",),
            "product_id": ("cluster id",),
            "product_title": ("cluster label",),
            "category": ("category label",),
        },
    ),
)


def find_layout(cells: Cells, table: Table) -> Layout:
    keys = set(map(column_key, cells.columns))
    found = (each for each in _LAYOUTS if each.table == table and keys.issuperset(map(column_key, each.signs)))
    return next(found, Layout(table=table))


def names_for(layout: Layout) -> Names:
    """Our own name comes first, unless the layout means something else by it."""
    usual, taken = _USUAL[layout.table.name], {column_key(name) for names in layout.names.values() for name in names}
    return {
        ours: [*([] if column_key(ours) in taken else [ours]), *layout.names.get(ours, usual.get(ours, ()))]
        for ours in layout.table.columns
    }


def known_names(table: Table) -> set[str]:
    layouts = [Layout(table=table), *(layout for layout in _LAYOUTS if layout.table == table)]
    return {name for layout in layouts for names in (layout.signs, *names_for(layout).values()) for name in names}
