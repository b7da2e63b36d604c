"""Output rows to CSV, JSON Lines or Parquet, a few at a time."""

import csv
import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from shelftalk.common.batching import batched
from shelftalk.common.errors import InputError
from shelftalk.storage.files import atomic_write
from shelftalk.storage.s3 import Place, S3Path

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet")
_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?!\d+(?:\.\d+)?$))")  # a plain number such as -1.5 is none
_NUMBER_TYPES = {"confidence": "float64", "good": "int64"}


def check_output(path: Place, inputs: Iterable[Place] = (), suffixes: Sequence[str] = _SUFFIXES) -> None:
    """Raises if `path` cannot be written. Call it before long work, so that the result is not lost."""
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {', '.join(suffixes)}")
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
    with atomic_write(path) as draft:
        write_draft(draft, path.suffix, rows, columns, encoding=encoding)


def write_draft(
    draft: Path,
    suffix: str,
    rows: Iterable[Mapping[str, Any]],
    columns: Sequence[str],
    *,
    encoding: str = "utf-8",
    always_text: Collection[str] = (),
) -> None:
    """In the format of `suffix`. `always_text` is for a user's columns, whose names say nothing of their types."""
    rows = ({column: row.get(column) for column in columns} for row in rows)
    suffix = suffix.lower()
    if suffix == ".parquet":
        number_types = {column: kind for column, kind in _NUMBER_TYPES.items() if column not in always_text}
        _write_parquet(draft, rows, {column: number_types.get(column, "string") for column in columns})
    elif suffix == ".jsonl":
        with draft.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    else:
        with draft.open("w", encoding=encoding, newline="") as file:
            writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
            writer.writerow(map(_as_spreadsheet_text, columns))
            writer.writerows(map(_as_spreadsheet_text, row.values()) for row in rows)


def _write_parquet(path: Path, rows: Iterable[Mapping[str, Any]], types: Mapping[str, str]) -> None:
    # Imported here because Arrow is slow to import, and `generate` to any other format does not need it.
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema(list(types.items()))
    with pq.ParquetWriter(path, schema) as writer:
        for some in batched(rows):
            writer.write_table(pa.Table.from_pylist(some, schema))


def is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell))


def _as_spreadsheet_text(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running a title such as "=SUM(A1)" as a formula."""
    return f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell
