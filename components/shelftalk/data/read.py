"""A file of a catalog or of listings, read as rows of text under Shelftalk's column names."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from shelftalk.common.errors import InputError
from shelftalk.data.columns import find_column, list_columns
from shelftalk.data.formats.any_format import read_cells
from shelftalk.data.formats.cells import column_key
from shelftalk.data.layouts import Layout, find_layout, find_shop_as_listings, known_names, names_for
from shelftalk.data.rounded_ids import HOW_TO_MEND, were_rounded
from shelftalk.data.rows import CATALOG, LISTINGS, Table
from shelftalk.data.settings import FileSettings
from shelftalk.data.shops.product import ShopProduct, as_listing, as_row
from shelftalk.storage.s3 import Place, locate
from shelftalk.text.clean import one_line

_ROWS_SAMPLED = 1_000


class SourceRow(NamedTuple):
    row: dict[str, str]  # all that a model or a snapshot may be given
    product: ShopProduct  # that it was made from, with the file's other cells


class Source:
    """A user's file. Each loop over it reads the file anew, a row at a time."""

    def __init__(
        self,
        path: str | Place,
        settings: FileSettings,
        required: Sequence[str] = ("title",),
        *,
        table: Table = CATALOG,
        strict: bool = True,
    ) -> None:
        """Unless `strict`, the file need not have the columns that the settings name."""
        self.path = locate(path)
        self.table = table
        self._settings = settings
        setting, named = settings.named_columns(table)
        titles = [named["title"]] if "title" in named else names_for(Layout(table=table))["title"]
        known = {*known_names(table), *named.values()}
        self.cells = read_cells(self.path, known, settings, titles=titles, keep_malformed=True)
        self.layout = find_layout(self.cells, table)
        if table == LISTINGS and not self._has_product_id(named):
            self.layout = find_shop_as_listings(self.cells) or self.layout
            if self.layout.is_a_shop and "brand" in settings.columns:
                named = named | {"brand": settings.columns["brand"]}
        self.columns: dict[str, str] = {}  # our name, to the file's
        for ours, usual in names_for(self.layout).items():
            theirs = self._first_column(_names_to_try(ours, usual, named, strict=strict))
            if theirs:
                self.columns[ours] = theirs
            elif ours in required or (strict and ours in named):
                raise InputError(
                    f"{path} has no column '{named.get(ours, ours)}'. Columns found: {list_columns(self.cells)}. "
                    f"Name yours with --set {setting}.{ours}=NAME"
                )
        if "product_id" in self.columns:
            self._refuse_rounded_ids()

    def _has_product_id(self, named: Mapping[str, str]) -> bool:
        return "product_id" in named or bool(self._first_column(names_for(self.layout)["product_id"]))

    def _first_column(self, names: Sequence[str]) -> str | None:
        for name in names:
            if column := find_column(self.cells, name, self.path):
                return column
        return None

    def _refuse_rounded_ids(self) -> None:
        """A rounded product_id would merge products silently. A rounded `id` cannot, as a repeated one is rejected."""
        name = self.columns["product_id"]
        records = islice(self.cells.rows(), _ROWS_SAMPLED)
        if were_rounded(record.get(column_key(name), "").strip() for _, record in records):
            raise InputError(
                f"{self.path}: a spreadsheet has rounded the ids in '{name}', as the long ones all end in zeros; "
                f"{HOW_TO_MEND}"
            )

    def __iter__(self) -> Iterator[dict[str, str]]:
        return (each.row for each in self.source_rows())

    def source_rows(self) -> Iterator[SourceRow]:
        variants_are_listings = self.layout.is_a_shop and self.table == LISTINGS
        for product in self.layout.products(self.cells, self.columns, self._settings):
            if variants_are_listings:
                yield SourceRow(as_listing(product, self.columns, self._settings), product)
            else:
                yield SourceRow(as_row(product, self._settings), product)

    @property
    def cut_off(self) -> str:
        """Why the file's last row is incomplete, or nothing. It is known once the file has been read through."""
        return self.cells.ending.cut_off

    @property
    def ends_with_newline(self) -> bool | None:
        """A file that was cut inside its last cell shows it only by this. None for a format that has no lines."""
        return self.cells.ending.with_newline

    def count(self) -> int:
        """It reads to the end, so a fault anywhere in the file is found before long work begins."""
        return sum(1 for _ in self)

    def mapping(self) -> str:
        """Where each of our columns comes from, for people."""
        sources = dict(self.columns)
        for ours, source in self.layout.derived.items():
            sources.setdefault(ours, source)
        parts = (ours if ours == theirs else f"{ours} <- {one_line(theirs)}" for ours, theirs in sources.items())
        return f"{self.layout.name} columns: {', '.join(parts)}".strip()


def _names_to_try(ours: str, usual: Sequence[str], named: Mapping[str, str], *, strict: bool) -> list[str]:
    """For one of our columns: the name that the settings give it, and then its usual names."""
    names = [named[ours]] if ours in named else []
    if names and strict:
        return names
    # With columns.brand=Name, the column "Name" is no longer a guess for the title.
    taken = set(map(column_key, named.values()))
    return names + [name for name in usual if name == ours or column_key(name) not in taken]
