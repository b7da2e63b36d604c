"""How a user's files are read."""

from pydantic import ValidationInfo, field_validator

from shelftalk.common.settings import Settings, refuse_unknown
from shelftalk.data.rows import CATALOG, COLUMNS, LISTINGS, Table


class FileSettings(Settings):
    columns: dict[str, str] = {}  # our name for a column, to the file's
    listings_columns: dict[str, str] | None = None  # the same for listings, where they differ from the catalog
    encoding: str = "utf-8"
    sheet: str | None = None  # of a workbook
    options_in_title: list[str] | None = None  # those of a variant that are spoken, such as Color; None for all
    offer_id: str | None = None  # for a Merchant Center feed: a column, or a pattern such as "gla_{ID}"

    @field_validator("columns", "listings_columns")
    @classmethod
    def _our_columns(cls, values: dict[str, str] | None, info: ValidationInfo) -> dict[str, str] | None:
        refuse_unknown(values or {}, COLUMNS if info.field_name == "columns" else LISTINGS.columns)
        return values

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str) -> str:
        try:
            "a".encode(name)
        except LookupError:
            raise ValueError(f"unknown encoding '{name}': try utf-8, cp1252 or utf-16") from None
        return name

    def speaks(self, option: str) -> bool:
        return self.options_in_title is None or option.lower() in map(str.lower, self.options_in_title)

    def named_columns(self, table: Table) -> tuple[str, dict[str, str]]:
        """The key of the setting that names this table's columns, and the names that it gives."""
        if table != CATALOG and self.listings_columns is not None:
            return "listings_columns", self.listings_columns
        return "columns", {ours: theirs for ours, theirs in self.columns.items() if ours in table.columns}
