"""Whether an export stops inside its last row. A reader sees missing cells, but not a cut inside the last cell."""

from collections.abc import Mapping

from shelftalk.data.rows import screened
from shelftalk.data.snapshot import snapshot_rows
from shelftalk.lifecycle.refresh.export import Export
from shelftalk.lifecycle.refresh.reference import ExportHistory
from shelftalk.storage.files import digest
from shelftalk.storage.s3 import Place

_JSON_LINES = (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz")  # there, a row that can be read is whole


def find_half_row(export: Export, last_row: Mapping[str, str], reference: ExportHistory, before: Place | None) -> str:
    """Why the last row is incomplete, or nothing. `before` is the snapshot of the last published export."""
    if export.cut_off:
        return export.cut_off
    if export.ends_with_newline is not False or export.path.name.lower().endswith(_JSON_LINES):
        return ""
    # Many whole files end without a line break, so it takes an earlier export to tell.
    if digest(last_row) == reference.last_row:
        return reference.half_row
    [(row, _)] = screened([last_row], export.table)
    earlier_rows = snapshot_rows(before) if before else ()
    earlier = next((each for each in earlier_rows if each["id"] == row["id"]), None)
    if earlier is not None:
        differing = [column for column in row if row[column] != earlier[column]]
        if not differing:
            return ""
        column = export.last_column
        if differing == [column] and earlier[column].startswith(row[column]):
            return f"the last row has only the start of its earlier {column}, and no line break after it"
    if reference.ends_with_newline:
        return "the last row is new or changed and has no line break after it, though the export before ended with one"
    return ""
