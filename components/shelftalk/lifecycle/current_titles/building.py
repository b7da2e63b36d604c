"""From the copy of an output to the SQLite file in which its titles are looked up."""

import gzip
import json
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from shelftalk.common.batching import ROWS_AT_ONCE
from shelftalk.core.task import Task
from shelftalk.data.rows import MAX_CHARACTERS, source_digest
from shelftalk.lifecycle.current_titles.copies import Copy, Entry, Heading
from shelftalk.lifecycle.current_titles.sameness import title_key
from shelftalk.lifecycle.current_titles.search import searchable, status_mark
from shelftalk.storage.files import atomic_write, fetched
from shelftalk.tasks.table import TASKS

INDEX_FORMAT = 1  # raise it when the tables or the searchable words change
Report = Callable[[float], None]  # is given the share of the work that is done

# The share of the work that is done after each of the first steps.
_READ = 0.45
_SORTED = 0.6

_COLUMNS = "key, source, earlier_source, cells, title, title_key, confidence, status, reason, words"
_SET_UP = f"""
PRAGMA journal_mode = OFF;  -- a file that is not finished is thrown away
PRAGMA synchronous = OFF;
PRAGMA cache_size = -65536;  -- in KiB
CREATE TABLE heading (json);
CREATE TEMP TABLE unsorted ({_COLUMNS});
CREATE TABLE titles (number INTEGER PRIMARY KEY, {_COLUMNS});
CREATE TABLE shared (place INTEGER PRIMARY KEY, number INTEGER UNIQUE, status, words);
CREATE VIRTUAL TABLE search USING fts5(
    words, tokenize = 'trigram case_sensitive 1', content = '', detail = none, columnsize = 0
);
"""
_INSERT = "INSERT INTO unsorted VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
# Rows are numbered in the order in which they are shown. So no page has to sort, not even that of a search.
# The rejected ones come last, as they can be mended only in the input.
_SORT = f"""
INSERT INTO titles ({_COLUMNS}) SELECT * FROM unsorted ORDER BY status = 'rejected', confidence, rowid;
DROP TABLE unsorted;
CREATE INDEX by_key ON titles (key);
CREATE INDEX by_source ON titles (source);
CREATE INDEX by_earlier_source ON titles (earlier_source) WHERE earlier_source IS NOT NULL;
CREATE INDEX by_status ON titles (status);
CREATE INDEX by_title ON titles (title_key, source);
CREATE TABLE statuses AS SELECT status, count(*) AS rows FROM titles GROUP BY status;

INSERT INTO shared (number, status, words)
SELECT number, status, words
FROM (
    SELECT title_key, count(DISTINCT source) AS products, min(number) AS first
    FROM titles WHERE title_key IS NOT NULL GROUP BY title_key HAVING products > 1
) CROSS JOIN titles USING (title_key)
ORDER BY products DESC, first, number;
"""
_FILL_SEARCH = """
INSERT INTO search (rowid, words)
SELECT number, words || status_mark(status) FROM titles WHERE number > :done AND number <= :done + :rows
"""
_SEARCH_ROWS_AT_ONCE = 50_000


def build_index(copy: Copy, path: Path, report: Report) -> None:
    with atomic_write(path) as draft, closing(sqlite3.connect(draft)) as database:
        database.executescript(_SET_UP)
        with fetched(copy.path) as file, file.open("rb") as compressed:
            lines = _lines(compressed, file.stat().st_size, report)
            heading = Heading(*json.loads(next(lines, b"")))
            database.execute("INSERT INTO heading VALUES (?)", [json.dumps(heading)])
            records = _records(TASKS[copy.task], lines)
            count = database.executemany(_INSERT, records).rowcount
        database.executescript(_SORT)
        database.create_function("status_mark", 1, status_mark)
        for done in range(0, count, _SEARCH_ROWS_AT_ONCE):
            report(_SORTED + (1 - _SORTED) * done / count)
            database.execute(_FILL_SEARCH, {"done": done, "rows": _SEARCH_ROWS_AT_ONCE})
        database.commit()


def _lines(compressed: BinaryIO, size: int, report: Report) -> Iterator[bytes]:
    with gzip.open(compressed) as lines:
        for number, line in enumerate(lines):
            if number % ROWS_AT_ONCE == 0:
                report(_READ * compressed.tell() / size)
            yield line


def _records(task: Task, lines: Iterable[bytes]) -> Iterator[tuple[Any, ...]]:
    for line in lines:
        entry = Entry(*json.loads(line))
        cells = entry.cells
        if entry.status == "rejected":  # its cells may have any length, and no pin needs them
            cells = [[cell[: MAX_CHARACTERS["title"]] for cell in row] for row in cells]
        rows = [dict(zip(task.inputs, row, strict=True)) for row in cells]
        texts = dict.fromkeys(row[column] for row in rows for column in shown_columns(task))
        yield (
            entry.key,
            source_digest(rows, task.inputs),
            entry.earlier_source or None,
            json.dumps(cells),
            entry.title,
            title_key(task, entry.title),
            entry.confidence,
            entry.status,
            entry.reason,
            searchable([entry.key, *texts, entry.title]),
        )


def shown_columns(task: Task) -> tuple[str, ...]:
    """The inputs that a person reads, and can search."""
    return ("title",) if task.item_kind.has_listings else task.inputs
