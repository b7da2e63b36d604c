"""Finding a file's columns by name, and taking their cells from a record."""

from collections.abc import Mapping

from shelftalk.common.errors import InputError
from shelftalk.data.formats.cells import Cells, Record, column_key, disputed
from shelftalk.data.rows import MALFORMED
from shelftalk.storage.s3 import Place

_LONGEST_LIST = 500  # characters, in a message


def find_column(cells: Cells, name: str, path: Place) -> str | None:
    """The name as the file writes it, if it has it. Several columns may have the name, if they never disagree."""
    key = column_key(name)
    found = [column for column in cells.columns if column_key(column) == key]
    if len(found) > 1:
        for number, record in cells.rows():
            if disputed(key) in record and MALFORMED not in record:
                raise InputError(
                    f"{path} has {len(found)} columns named '{name}', which disagree in row {number}: "
                    "remove or rename one"
                )
    return found[0] if found else None


def list_columns(cells: Cells) -> str:
    return ", ".join(name.strip() for name in cells.columns if name.strip())[:_LONGEST_LIST] or "none"


def pick(record: Record, columns: Mapping[str, str]) -> dict[str, str]:
    """The record's cells under our names. `columns` gives the file's name for each of ours."""
    return {ours: record.get(column_key(theirs), "").strip() for ours, theirs in columns.items()}


def malformed_row(cells: Cells, record: Record, columns: Mapping[str, str]) -> dict[str, str] | None:
    """A row that says why the record is malformed, or None if it is not.

    The row keeps only the first cell and the title, which help to find it. Others may have moved to a wrong column.
    """
    if MALFORMED not in record:
        return None
    kept = {ours: theirs for ours, theirs in columns.items() if ours == "title" or theirs == cells.columns[0]}
    return dict.fromkeys(columns, "") | pick(record, kept) | {MALFORMED: record[MALFORMED]}
