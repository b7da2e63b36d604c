"""An output's titles as they stand: with today's pins, and without the products of an open round.

The index never changes. Each reader lays the pins and the round over it, in temporary tables of its own.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.orm import Session

from shelftalk.core.task import Task
from shelftalk.data.rows import Rows
from shelftalk.lifecycle.current_titles.copies import Heading
from shelftalk.lifecycle.current_titles.decisions import InRound, in_open_round, pinned_titles
from shelftalk.lifecycle.current_titles.sameness import title_key

_UNREADABLE = ("SQLITE_CANTOPEN", "SQLITE_CORRUPT", "SQLITE_NOTADB")
_OVERLAY = """
PRAGMA temp_store = MEMORY;
CREATE TEMP TABLE hidden (number INTEGER PRIMARY KEY);
CREATE TEMP TABLE pinned (number INTEGER PRIMARY KEY, pinned_title, pinned_key);
CREATE INDEX by_pinned_key ON pinned (pinned_key);
"""
_HIDE = "INSERT OR IGNORE INTO hidden SELECT number FROM titles WHERE {column} = ?"
_PIN = """
INSERT OR IGNORE INTO pinned
SELECT number, ?2, ?3 FROM titles WHERE {column} = ?1 AND status != 'rejected' AND number NOT IN hidden
"""
_PRODUCTS_WITH_TITLE = """
SELECT count(DISTINCT source) FROM (
    SELECT source FROM titles
    WHERE title_key = :key AND number NOT IN hidden AND number NOT IN (SELECT number FROM pinned)
    UNION ALL
    SELECT source FROM pinned CROSS JOIN titles USING (number) WHERE pinned_key = :key
)
"""


class UnreadableIndexError(Exception):
    """It can be built again from the output's copy."""


@dataclass(frozen=True)
class Written:
    """One row of an output."""

    number: int  # in the index
    key: str
    source: str
    earlier_source: str | None
    rows: Rows  # as a pin needs them
    title: str
    confidence: float
    status: str
    reason: str

    @property
    def sources(self) -> list[str]:
        """The digests that its pin may be stored under."""
        return [self.source, self.earlier_source] if self.earlier_source else [self.source]

    @property
    def status_without_pin(self) -> str:
        return "unpinned" if self.status == "pinned" else self.status


class Titles:
    def __init__(self, task: Task, database: sqlite3.Connection) -> None:
        self.task = task
        self.database = database
        [(heading,)] = database.execute("SELECT json FROM heading")
        self.heading = Heading(*json.loads(heading))
        database.executescript(_OVERLAY)

    def hide(self, products: Sequence[InRound]) -> None:
        """Also a product's changed row, and its twin with the same title, since either would tell a rater as much."""
        hidden_values: dict[str, list[object]] = {
            "source": [product.source for product in products],
            "earlier_source": [product.source for product in products],
            "key": [product.key for product in products],
            "title_key": [title_key(self.task, title) for product in products for title in product.titles],
        }
        for column, values in hidden_values.items():
            self.database.executemany(_HIDE.format(column=column), ([value] for value in set(values)))

    def pin(self, pins: Sequence[tuple[str, str]]) -> None:
        records = [(source, title, title_key(self.task, title)) for source, title in pins]
        for column in ("source", "earlier_source"):  # in the order in which a model looks for a pin
            self.database.executemany(_PIN.format(column=column), records)

    def count_hidden(self) -> int:
        [(count,)] = self.database.execute("SELECT count(*) FROM hidden")
        return int(count)

    def count_statuses(self) -> Counter[str]:
        """Of the rows that are not hidden. A row whose pin was removed counts as `unpinned`."""
        counts = Counter(dict(self.database.execute("SELECT status, rows FROM statuses")))
        for table in ("hidden", "pinned"):
            query = f"SELECT status, count(*) FROM {table} CROSS JOIN titles USING (number) GROUP BY status"
            counts.subtract(dict(self.database.execute(query)))
        counts["unpinned"] = counts["pinned"]
        [(counts["pinned"],)] = self.database.execute("SELECT count(*) FROM pinned")
        return +counts

    def count_products(self, title: str) -> int:
        """How many different products have this title."""
        [(count,)] = self.database.execute(_PRODUCTS_WITH_TITLE, {"key": title_key(self.task, title)})
        return int(count)

    def get(self, number: int) -> Written | None:
        """None if it is hidden, or there is no such row."""
        columns = "key, source, earlier_source, cells, title, confidence, status, reason"
        query = f"SELECT {columns} FROM titles WHERE number = ? AND number NOT IN hidden"
        found = self.database.execute(query, [number]).fetchone()
        if found is None:
            return None
        key, source, earlier_source, cells, *result = found
        return Written(number, key, source, earlier_source, self._rows(key, json.loads(cells)), *result)

    def _rows(self, key: str, cells: list[list[str]]) -> Rows:
        rows = [dict(zip(self.task.inputs, values, strict=True)) for values in cells]
        # Without a product_id, a row is a product by itself, and the key is its own id.
        return [row | {"id": "" if row.get("product_id") else key} for row in rows]


@contextmanager
def open_titles(task: Task, index: Path, session: Session) -> Iterator[Titles]:
    try:
        with closing(sqlite3.connect(f"{index.as_uri()}?mode=ro&immutable=1", uri=True)) as database:
            titles = Titles(task, database)
            titles.hide(in_open_round(session, task))
            titles.pin(pinned_titles(session, task))
            yield titles
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(_UNREADABLE):
            raise UnreadableIndexError(f"their index was deleted or is damaged ({error})") from error
        raise
