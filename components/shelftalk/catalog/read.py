"""A file of a catalog or of listings, read as rows of text under Shelftalk's column names."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from shelftalk.catalog.rows import CATALOG, Table
from shelftalk.catalog.tables import column_key, list_columns, numbered_rows, read_table
from shelftalk.errors import InputError


def read_rows(
    path: str | Path,
    mapping: Mapping[str, str],
    required: Sequence[str] = ("title",),
    *,
    table: Table = CATALOG,
    strict: bool = True,
) -> list[dict[str, str]]:
    """`mapping` gives the file's name for a column of ours. Unless `strict`, a file may use our name instead."""
    path = Path(path)
    names = {column: column_key(mapping.get(column, column)) for column in table.columns}
    cells = read_table(path, {*names.values(), *names})
    found = {column_key(str(name)) for name in cells.columns}
    if not strict:
        names = {column: name if name in found else column for column, name in names.items()}
    for column in (*required, *(column for column in mapping if strict and column in names)):
        if names[column] not in found:
            raise InputError(
                f"{path} has no column '{mapping.get(column, column)}'. Columns found: {list_columns(cells)}. "
                f"Name yours with --set columns.{column}=NAME"
            )
    return [row for _, row in numbered_rows(cells, names, path)]
