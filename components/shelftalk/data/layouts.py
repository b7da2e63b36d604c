"""The names that exports give our columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from shelftalk.data.formats.cells import Cells, column_key
from shelftalk.data.rows import CATALOG, LISTINGS, Table
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops import merchant, shopify, square, wix, woocommerce
from shelftalk.data.shops.product import Product, each_product
from shelftalk.data.tables import pick

Names = Mapping[str, Sequence[str]]  # for a column of ours, the likeliest first


def _as_written(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[Product]:
    return each_product(cells, columns, lambda record: Product(pick(record, columns)))


class Layout(NamedTuple):
    name: str = ""
    table: Table = CATALOG
    signs: tuple[str, ...] = ()  # a file that has all these columns has this layout
    fits: Callable[[Set[str]], bool] | None = None  # tests the columns' keys, where `signs` cannot
    names: Names = {}  # in place of the usual ones
    products: Callable[[Cells, Mapping[str, str], FileSettings], Iterator[Product]] = _as_written
    made: Mapping[str, str] = {}  # what `products` makes a column from, if the file has none


_TITLES = ("product_name", "item_title", "item_name", "name")
_CATEGORIES = ("categories", "category_name", "product_type", "product_category", "google_product_category")
# Not "vendor" or "manufacturer", which are often another firm than the brand, and a wrong brand is worse than none.
_USUAL: dict[str, Names] = {
    CATALOG.name: {
        "id": ("sku", "item_id", "product_id", "offer_id", "item_number", "tcin", "asin"),
        "title": ("product_title", *_TITLES, *merchant.STRUCTURED_TITLE),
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
_SHOPIFY = Layout(
    "Shopify",
    signs=("url handle", "title"),
    names={"id": (), "brand": ("vendor",), "category": ("type", "product_category")},
    products=shopify.products,
    made={"id": "the handle and option values", "size": "the options"},
)
_WIX = Layout(
    "Wix",
    signs=("handle id", "field type", "name"),
    names={"category": ("collection", "category_slugs"), "description": ("plain_description",)},
    products=wix.products,
    made={"size": "the options"},
)
_LAYOUTS = (
    _SHOPIFY._replace(signs=("handle", "title"), names={**_SHOPIFY.names, "description": ("body (html)",)}),
    _SHOPIFY,
    _WIX,
    _WIX._replace(signs=("handle", "field type", "name")),
    Layout("Square", signs=("item name", "variation name"), products=square.products, made={"size": "the variation"}),
    Layout(
        "WooCommerce",
        signs=("type", "name", "parent"),
        fits=woocommerce.fits,
        names={ours: (*_USUAL[CATALOG.name][ours], *theirs) for ours, theirs in woocommerce.NAMES.items()},
        products=woocommerce.products,
        made={"size": "the attributes"},
    ),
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
    for layout in _LAYOUTS:
        fits = layout.fits(keys) if layout.fits else keys.issuperset(map(column_key, layout.signs))
        if fits and layout.table == table:
            return layout
    return Layout(products=merchant.products) if table == CATALOG else Layout(table=table)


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
