"""Output rows to CSV, JSON Lines or Parquet, a few at a time."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from shelftalk.common.batching import batched
from shelftalk.common.errors import InputError
from shelftalk.storage.files import atomic_write
from shelftalk.storage.s3 import Place, S3Path

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet")
_FORMULA = re.compile(r"[=@]|[+-](?!\d+$)")
_NUMBER_TYPES = {"confidence": "float64", "good": "int64"}


def check_output(path: Place, inputs: Iterable[Place] = ()) -> None:
    """Raises if `path` cannot be written. Call it before long work, so that the result is not lost."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: the name must end in {', '.join(_SUFFIXES)}")
    if any(_is_same(path, each) for each in inputs):
        raise InputError(f"{path} is the input too: choose another name")
    if isinstance(path, S3Path):
        path.check_bucket()
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder")
    nearest_existing = next(place for place in path.absolute().parents if place.exists())
    if not nearest_existing.is_dir():
        raise InputError(f"cannot write {path}: a part of its path is a file")


def _is_same(one: Place, other: Place) -> bool:
    if isinstance(one, Path) and isinstance(other, Path):
        return one.exists() and one.samefile(other)
    return one == other


def write_rows(path: Place, rows: Iterable[Mapping[str, Any]], columns: Sequence[str], encoding: str = "utf-8") -> None:
    """`encoding` is for CSV and TSV."""
    check_output(path)
    rows = ({column: row.get(column) for column in columns} for row in rows)
    suffix = path.suffix.lower()
    with atomic_write(path) as draft:
        if suffix == ".parquet":
            _write_parquet(draft, rows, columns)
        elif suffix == ".jsonl":
            with draft.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        else:
            with draft.open("w", encoding=encoding, newline="") as file:
                writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(columns)
                writer.writerows(map(_as_spreadsheet_text, row.values()) for row in rows)


def _write_parquet(path: Path, rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    # Imported here because Arrow is slow to import, and `generate` to any other format does not need it.
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(column, _NUMBER_TYPES.get(column, "string")) for column in columns])
    with pq.ParquetWriter(path, schema) as writer:
        for some in batched(rows):
            writer.write_table(pa.Table.from_pylist(some, schema))


def _as_spreadsheet_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a title such as "=SUM(A1)" as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
