"""CSV, TSV, JSON Lines and Parquet files as people save them, read as tables."""

import csv
import json
import re
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa

from shelftalk.catalog.rows import as_text
from shelftalk.errors import InputError

_SEPARATORS = ("\t", ",", ";", "|")
_LINES_ABOVE_HEADER = 30
_ENCODING = "utf-8-sig"


def read_table(path: Path, known: set[str]) -> pd.DataFrame:
    """The index is each row's number as a spreadsheet or editor shows it. `known` names help to find the header."""
    try:
        match path.suffix.lower():
            case ".csv" | ".tsv" | ".txt":
                return _read_delimited(path, known)
            case ".jsonl" | ".ndjson":
                return _read_json_lines(path)
            case ".parquet":
                table = pd.read_parquet(path, dtype_backend="pyarrow")
                return table.set_axis(range(1, len(table) + 1))
        raise InputError(f"{path}: the name must end in .csv, .tsv, .jsonl or .parquet")
    except InputError:
        raise
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, csv.Error, pa.ArrowException) as error:
        hint = " (a cell with a separator or a quote must be in quotes)" if path.suffix != ".parquet" else ""
        raise InputError(f"cannot read {path}: {str(error).strip()}{hint}") from None


def _read_delimited(path: Path, known: set[str]) -> pd.DataFrame:
    with path.open(encoding=_ENCODING) as file:
        lines = list(islice(file, _LINES_ABOVE_HEADER))
    if not "".join(lines).strip():
        raise InputError(f"{path} is empty")

    def likeness(place: tuple[int, str]) -> tuple[int, bool, int, int]:
        written = next(csv.reader([lines[place[0]]], delimiter=place[1]), [])
        cells = [column_key(cell) for cell in written if cell.strip()]
        return len(known.intersection(cells)), len(cells) > 1, -place[0] if cells else -len(lines), len(cells)

    # The header is the line, and the separator the sign, that give the most known column names.
    header, separator = max(((at, sign) for at in range(len(lines)) for sign in _SEPARATORS), key=likeness)
    with path.open(encoding=_ENCODING) as file:
        for _ in range(header):
            file.readline()
        # With no header pandas refuses a row of too many cells, and its Python engine an unclosed quote.
        # Otherwise it would shift columns or swallow rows without a word.
        table = pd.read_csv(
            file, sep=separator, header=None, dtype=object, na_filter=False, skip_blank_lines=False, engine="python"
        )
    table.index += header + 1
    return table.iloc[1:].set_axis(list(table.iloc[0]), axis="columns")


def _read_json_lines(path: Path) -> pd.DataFrame:
    records = {}
    with path.open(encoding=_ENCODING) as file:
        for number, line in enumerate(file, start=1):
            if not line.strip():
                continue
            try:
                # Numbers stay as written: pandas' own reader rounds long ids.
                record = json.loads(line, parse_int=str, parse_float=str)
            except (ValueError, RecursionError) as error:
                raise InputError(f"{path}, line {number}: not valid JSON ({error})") from None
            if not isinstance(record, dict):
                raise InputError(f"{path}, line {number}: each line must be a JSON object")
            json.dumps(record, ensure_ascii=False).encode()  # an escaped half of a character fails here, not on output
            records[number] = {
                column_key(k): json.dumps(v) if isinstance(v, dict | list) else v for k, v in record.items()
            }
    return pd.DataFrame(list(records.values()), index=list(records), dtype=object)


def column_key(name: str) -> str:
    """One key for "Voice Title" and "voice_title"."""
    return re.sub(r"[\s-]+", "_", name.strip().strip('"').lower())


def list_columns(table: pd.DataFrame) -> str:
    return ", ".join(str(name) for name in table.columns if str(name).strip())[:500] or "none"


def numbered_rows(table: pd.DataFrame, names: Mapping[str, str], path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows that are not empty, as text. `names` gives the key of the file's column for each of ours."""
    found = [column_key(str(name)) for name in table.columns]
    for name in names.values():
        if found.count(name) > 1:
            raise InputError(f"{path} has {found.count(name)} columns named '{name}': remove or rename one")
    places = {column: found.index(name) for column, name in names.items() if name in found}
    for number, *cells in table.astype(object).where(table.notna(), None).itertuples(name=None):
        if any(as_text(cell) for cell in cells):
            yield number, {column: as_text(cells[place]) for column, place in places.items()}
