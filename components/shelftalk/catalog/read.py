"""A catalog file, read as rows of text under Shelftalk's column names."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from shelftalk.catalog.rows import COLUMNS
from shelftalk.catalog.tables import column_key, list_columns, numbered_rows, read_table
from shelftalk.errors import InputError


def read_rows(
    path: str | Path, mapping: Mapping[str, str], required: Sequence[str] = ("title",), *, strict: bool = True
) -> list[dict[str, str]]:
    """`mapping` gives the file's name for a column of ours. Unless `strict`, a file may use our name instead."""
    path = Path(path)
    names = {column: column_key(mapping.get(column, column)) for column in COLUMNS}
    table = read_table(path, {*names.values(), *COLUMNS})
    found = {column_key(str(name)) for name in table.columns}
    if not strict:
        names = {column: name if name in found else column for column, name in names.items()}
    for column in (*required, *(mapping if strict else ())):
        if names[column] not in found:
            raise InputError(
                f"{path} has no column '{mapping.get(column, column)}'. Columns found: {list_columns(table)}. "
                f"Name yours with --set columns.{column}=NAME"
            )
    return [row for _, row in numbered_rows(table, names, path)]
