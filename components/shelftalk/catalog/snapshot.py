"""Snapshots: a file's usable rows as Parquet that never changes, named by a digest of what it holds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from shelftalk.catalog.rows import CATALOG, COLUMNS, Table, screen
from shelftalk.catalog.split import SIDES, Split, group
from shelftalk.catalog.statistics import listing_statistics, word_statistics
from shelftalk.errors import InputError
from shelftalk.files import check_format, digest, whole

FORMAT = 1
_FORMAT_KEY = b"shelftalk.format"

Rows = list[dict[str, str]]


@dataclass(frozen=True)
class Snapshot:
    path: Path
    set_aside: Path | None  # the unusable rows, if there were any
    reasons: dict[str, int]
    metrics: dict[str, float]


def take_snapshot(items: Sequence[Mapping[str, str]], split: Split, folder: Path, table: Table = CATALOG) -> Snapshot:
    rows, reasons = screen(items, table)
    usable: dict[str, dict[str, str]] = {}
    aside: Rows = []
    copies: Counter[str] = Counter()
    for number, (row, reason) in enumerate(zip(rows, reasons, strict=True), start=1):
        # Several sellers may use one title, and how many do is evidence.
        if table != CATALOG and not reason and row["id"] in usable:
            copies[row["id"]] += 1
            row["id"] += f"-{copies[row['id']] + 1}"
        if reason or row["id"] in usable:
            aside.append({**row, "item": str(number), "reason": reason or "duplicate: an earlier item is the same"})
        else:
            usable[row["id"]] = {**row, "split": split.side(group(row))}
    if not usable:
        raise InputError("the file has no usable row" + (f"; the first: {aside[0]['reason']}" if aside else ""))
    # Sorted, so that the order of an export does not make a new snapshot.
    kept = [usable[key] for key in sorted(usable)]
    sides = Counter(row["split"] for row in kept)
    labelled = sum(any(row[label] for label in table.labels) for row in kept)
    counts = {"rows": len(kept), "set_aside": len(aside), "labelled": labelled}
    statistics = word_statistics(kept) if table == CATALOG else listing_statistics(kept)
    return Snapshot(
        path=_store(kept, folder),
        set_aside=_store(aside, folder / "set-aside") if aside else None,
        reasons=dict(Counter(row["reason"].partition(":")[0] for row in aside)),
        metrics={**counts, **{f"{side}_rows": sides[side] for side in SIDES}, **statistics},
    )


def _store(rows: Rows, folder: Path) -> Path:
    path = folder / f"{digest(FORMAT, rows)}.parquet"
    if not path.exists():
        with whole(path) as draft:
            pq.write_table(pa.Table.from_pylist(rows, metadata={_FORMAT_KEY: str(FORMAT)}), draft)
            draft.chmod(0o444)
    return path


def read_snapshot(path: str | Path) -> Rows:
    table = pq.read_table(path)
    check_format(table.schema.metadata[_FORMAT_KEY].decode(), FORMAT, path)
    return [dict.fromkeys(COLUMNS, "") | row for row in table.to_pylist()]
