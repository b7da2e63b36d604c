"""Output rows to CSV, JSON Lines or Parquet."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from shelftalk.errors import InputError
from shelftalk.files import whole

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet")
_FORMULA = re.compile(r"[=@]|[+-](?!\d+$)")


def check_output(path: Path) -> None:
    """For use before long work, so that its result has somewhere to go."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: the name must end in {', '.join(_SUFFIXES)}")
    if path.is_dir():
        raise InputError(f"{path} is a folder")
    if not next(place for place in path.absolute().parents if place.exists()).is_dir():
        raise InputError(f"cannot write {path}: a part of its path is a file")


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]], columns: Sequence[str], encoding: str = "utf-8") -> None:
    """`encoding` is for CSV and TSV."""
    check_output(path)
    table = pd.DataFrame(list(rows), columns=list(columns))
    with whole(path) as draft:
        match path.suffix.lower():
            case ".parquet":
                table.to_parquet(draft, index=False)
            case ".jsonl":
                table.to_json(draft, orient="records", lines=True, force_ascii=False)
            case suffix:
                # Only with "\r\n" as the line end is a lone "\r" in a cell put in quotes.
                separator = "\t" if suffix == ".tsv" else ","
                text = table.map(_as_spreadsheet_text)
                text.to_csv(draft, sep=separator, index=False, lineterminator="\r\n", encoding=encoding)


def _as_spreadsheet_text(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
