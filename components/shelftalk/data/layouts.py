"""The names that exports give our columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from shelftalk.data.formats.cells import Cells, column_key
from shelftalk.data.rows import CATALOG, LISTINGS, Table
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops import merchant, shopify, square, wix, woocommerce
from shelftalk.data.shops.product import Inheritance, ShopProduct

Names = Mapping[str, Sequence[str]]  # for each column of ours, its names in files, the likeliest first


class Layout(NamedTuple):
    """One kind of export: how to recognize it, and how to read its products."""

    name: str = ""
    table: Table = CATALOG
    signs: tuple[str, ...] = ()  # a file that has all these columns has this layout
    fits: Callable[[Set[str]], bool] | None = None  # a test of the columns' keys, to use in place of `signs`
    names: Names = {}  # in place of the usual ones
    products: Callable[[Cells, Mapping[str, str], FileSettings], Iterator[ShopProduct]] = merchant.listings
    derived: Mapping[str, str] = {}  # for messages: what `products` makes a column from, if the file has none
    inheritance: Inheritance | None = None
    is_a_shop: bool = False  # its rows are variants, with the title of their product and options of their own
    offer_ids: tuple[str, ...] = ()  # the columns with the shop's id of an offer, if that is not our `id`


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
        "title": ("listing_title", "offer_title", *_TITLES, *merchant.STRUCTURED_TITLE),
        "product_id": ("cluster_id",),
        "category": _CATEGORIES,
    },
}
_SHOPIFY = Layout(
    "Shopify",
    signs=("url handle", "title"),
    names={"id": (), "brand": ("vendor",), "category": ("type", "product_category")},
    products=shopify.products,
    derived={"id": "the handle and option values", "size": "the options"},
    inheritance=shopify.INHERITANCE,
    is_a_shop=True,
    offer_ids=("variant sku", "sku"),
)
_WIX = Layout(
    "Wix",
    signs=("handle id", "field type", "name"),
    names={"category": ("collection", "category_slugs"), "description": ("plain_description",)},
    products=wix.products,
    derived={"size": "the options"},
    inheritance=wix.INHERITANCE,
    is_a_shop=True,
)
_LAYOUTS = (
    _SHOPIFY._replace(signs=("handle", "title"), names={**_SHOPIFY.names, "description": ("body (html)",)}),
    _SHOPIFY,
    _WIX,
    _WIX._replace(signs=("handle", "field type", "name")),
    Layout(
        "Square",
        signs=("item name", "variation name"),
        products=square.products,
        derived={"size": "the variation"},
        is_a_shop=True,
    ),
    Layout(
        "WooCommerce",
        signs=("type", "name", "parent"),
        fits=woocommerce.fits,
        names={ours: (*_USUAL[CATALOG.name][ours], *theirs) for ours, theirs in woocommerce.NAMES.items()},
        products=woocommerce.products,
        derived={"size": "the attributes"},
        inheritance=woocommerce.INHERITANCE,
        is_a_shop=True,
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


def find_shop_as_listings(cells: Cells) -> Layout | None:
    """The layout by which a shop's export gives a listing for each variant."""
    layout = find_layout(cells, CATALOG)
    if not layout.is_a_shop:
        return None
    in_a_catalog = names_for(layout)
    names = {ours: in_a_catalog[ours] for ours in ("id", "title", "category", "brand")}
    names["title"] = [name for name in names["title"] if name not in LISTINGS.labels]
    derived = {ours: source for ours, source in layout.derived.items() if ours in names}
    return layout._replace(table=LISTINGS, names=names, derived=derived)


def names_for(layout: Layout) -> Names:
    """The names that each of our columns may have in a file of this layout."""
    usual = _USUAL[layout.table.name]
    claimed = {column_key(name) for names in layout.names.values() for name in names}
    found = {}
    for ours in dict.fromkeys([*layout.table.columns, *layout.names]):
        names = layout.names.get(ours, usual.get(ours, ()))
        # Our own name comes first, unless the layout claims it: PriceRunner's "product id" is that of a listing.
        found[ours] = list(names) if column_key(ours) in claimed else [ours, *names]
    return found


def known_names(table: Table) -> set[str]:
    """Every name that a column has in any layout of the table."""
    known: set[str] = set()
    for layout in (Layout(table=table), *_LAYOUTS):
        if layout.table == table:
            known.update(layout.signs, *names_for(layout).values())
    return known
