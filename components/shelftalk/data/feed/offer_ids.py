"""The id by which Google knows an offer. It is always made of the file's own cells, or Google could not match it."""

import re

from shelftalk.common.errors import InputError
from shelftalk.data.cleaning import clean_row
from shelftalk.data.columns import find_column, list_columns
from shelftalk.data.formats.cells import Record, column_key
from shelftalk.data.layouts import Layout, names_for
from shelftalk.data.read import Source
from shelftalk.data.rounded_ids import is_rounded
from shelftalk.data.settings import FileSettings

HOW_TO_NAME = "Name the column that has the ids of your primary feed, with --set offer_id=COLUMN"
_LONGEST_ID = 50  # characters, which is Google's limit
_COLUMN_IN_BRACES = re.compile(r"\{([^{}]+)\}")
_MARK_OF_TEXT = re.compile(r"^'(?=\d)")  # Shopify writes '0412, so that a spreadsheet keeps the zero


class OfferIds:
    def __init__(self, source: Source, settings: FileSettings) -> None:
        written = settings.offer_id or _usual_column(source, settings)
        if not written:
            raise InputError(
                f"a feed needs the id of each offer, and {source.path} has no column that is known to hold it. "
                f"Columns found: {list_columns(source.cells)}. {HOW_TO_NAME}"
            )
        self.described = written
        self._pattern = written if _COLUMN_IN_BRACES.search(written) else f"{{{written}}}"
        self._keys = [column_key(name) for name in _COLUMN_IN_BRACES.findall(self._pattern)]
        for name in _COLUMN_IN_BRACES.findall(self._pattern) or [written]:
            if not find_column(source.cells, name, source.path):
                found = list_columns(source.cells)
                raise InputError(f"setting offer_id: {source.path} has no column '{name}'. Columns found: {found}")
        self.name_products = self._keys == [column_key(source.columns.get("product_id", ""))]

    def of(self, record: Record) -> str:
        """It is empty if one of its cells is."""
        cells = {key: _id_cell(record, key) for key in self._keys}
        if not all(cells.values()):
            return ""
        return _COLUMN_IN_BRACES.sub(lambda name: cells[column_key(name[1])], self._pattern)


def id_fault(offer_id: str) -> str:
    """Why Google cannot have this id, or nothing."""
    if not offer_id:
        return "no id"
    if is_rounded(offer_id):
        return "an id that a spreadsheet has rounded"
    if len(offer_id) > _LONGEST_ID:
        return f"an id of over {_LONGEST_ID} characters"
    return "" if offer_id.isprintable() else "an id with a control character"


def _usual_column(source: Source, settings: FileSettings) -> str | None:
    _, named = settings.named_columns(source.table)
    if source.layout.offer_ids and "id" not in named:
        names = list(source.layout.offer_ids)
    elif "id" in source.columns:
        return source.columns["id"]
    else:
        # A catalog's names for an id, such as "sku". A product_id comes last, as several offers may share it.
        in_a_catalog = [name for name in names_for(Layout())["id"] if name != "product_id"]
        names = ["variant sku", *in_a_catalog, source.columns.get("product_id", "product_id")]
    columns = (find_column(source.cells, name, source.path) for name in names)
    return next(filter(None, columns), None)


def _id_cell(record: Record, key: str) -> str:
    text = _MARK_OF_TEXT.sub("", record.get(key, "").strip())
    return clean_row({"id": text}, is_variant=False)["id"]
