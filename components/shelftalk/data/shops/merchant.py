"""Google Merchant Center's feed, in which a variant's row has all its cells. Other catalogs borrow its columns."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from shelftalk.data.cleaning import clean_cell
from shelftalk.data.columns import pick
from shelftalk.data.formats.cells import Cells, Record, column_key
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.amounts import with_measure, with_multipack
from shelftalk.data.shops.product import ShopProduct, ShopRow, cell, each_product, well_formed_records

STRUCTURED_TITLE = ("structured_title", "structured_title(digital_source_type:content)")
_STRUCTURED_KEYS = [column_key(name) for name in STRUCTURED_TITLE]
_SOURCE_TYPE = re.compile(r'(?:trained_algorithmic_media|default)?:\s*(?:"(?P<quoted>.*)"|(?P<bare>.*))', re.DOTALL)
_ALWAYS_SAID = ("color", "colour", "flavor", "flavour", "scent")  # of any row in a group of variants
_OPTIONS = (*_ALWAYS_SAID, "pattern", "material")
_CLOTHING = re.compile(r"\b(?:clothing|lingerie|underwear)\b", re.IGNORECASE)
_LETTERED_SIZE = re.compile(r"(?P<number>\d\d) ?(?P<letter>[GL])")
_SIZE_LETTERS = {"G": " G-cup", "L": " Long"}

Group = int  # the variants of one product. A hash stands for its id, as there may be millions.


def products(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[ShopProduct]:
    unused = set(map(column_key, cells.columns)) - set(map(column_key, columns.values()))
    names = [name for name in _OPTIONS if name in unused]
    differing = differing_options(cells, columns, names) if names else {}

    def read(record: Record) -> ShopProduct:
        row = _row(record, columns)
        in_group = bool(cell(record, "itemgroupid"))
        if not names:
            return ShopProduct(row, is_variant=in_group)
        said = set(_ALWAYS_SAID) if in_group else set()
        said.update(differing.get(group_of(record, pick(record, columns)), ()))
        options = {name: cell(record, name) for name in names if name in said}
        return ShopProduct(row, options, is_variant=in_group)

    return each_product(cells, columns, read)


def listings(cells: Cells, columns: Mapping[str, str], _: FileSettings) -> Iterator[ShopProduct]:
    return each_product(cells, columns, lambda record: ShopProduct(_with_title(record, columns)))


def differing_options(cells: Cells, columns: Mapping[str, str], names: Sequence[str]) -> dict[Group, set[str]]:
    """For each group of variants, the options in which its rows differ."""
    first: dict[Group, tuple[str, ...]] = {}
    differing = defaultdict(set)
    for record in well_formed_records(cells):
        group = group_of(record, pick(record, columns))
        values = tuple(sys.intern(clean_cell(cell(record, name)).lower()) for name in names)
        for name, value, earlier in zip(names, values, first.setdefault(group, values), strict=True):
            if value != earlier:
                differing[group].add(name)
    return differing


def group_of(record: Record, row: ShopRow) -> Group:
    """Where no column names the group, variants are the rows that would sound alike."""
    return hash(cell(record, "itemgroupid") or row.get("product_id") or (row.get("title"), row.get("brand")))


def _with_title(record: Record, columns: Mapping[str, str]) -> ShopRow:
    """The title may be a structured one, as in: trained_algorithmic_media:"Olive Oil 750 ml"."""
    row = pick(record, columns)
    structured = cell(record, *_STRUCTURED_KEYS)
    if structured and row.get("title", structured) in ("", structured):
        row["title"] = _content(structured)
    return row


def _content(structured: str) -> str:
    match = _SOURCE_TYPE.fullmatch(structured)
    if not match:
        return structured
    return match["bare"] if match["quoted"] is None else match["quoted"].replace('""', '"')


def _row(record: Record, columns: Mapping[str, str]) -> ShopRow:
    row = _with_title(record, columns)
    # A title need not name the garment, and "42L" would then be liters.
    lettered = _LETTERED_SIZE.fullmatch(row.get("size", ""))
    if lettered and _is_clothing(record):
        row["size"] = lettered["number"] + _SIZE_LETTERS[lettered["letter"]]
    if multipack := cell(record, "multipack"):
        row = with_multipack(row, multipack)
    if measure := cell(record, "unitpricingmeasure"):
        row = with_measure(row, measure)
    return row


def _is_clothing(record: Record) -> bool:
    categories = f"{cell(record, 'googleproductcategory')} {cell(record, 'producttype')}"
    return bool(cell(record, "sizesystem", "sizetype") or _CLOTHING.search(categories))
