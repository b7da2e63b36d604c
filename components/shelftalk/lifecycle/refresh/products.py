"""Reading and sampling the products of a snapshot, which may be too large for memory."""

import heapq
from collections.abc import Iterable, Iterator, Mapping

from shelftalk.core.task import Task
from shelftalk.data.rows import Row, Rows
from shelftalk.data.snapshot import snapshot_rows
from shelftalk.storage.files import digest
from shelftalk.storage.s3 import Place


def product_id_of(row: Mapping[str, str]) -> str:
    return row["product_id"] or row["id"]


def items_in(snapshot: Place | str, task: Task) -> Iterator[Row]:
    gathered = task.item_kind.gather((row, "") for row in snapshot_rows(snapshot))
    return (each.item for each in gathered if not each.reason)


def some_of(products: Iterable[str], count: int) -> list[str]:
    """A sample of `count` ids. It is chosen by their hashes, so a catalog that changes a little keeps most of it."""
    return heapq.nsmallest(count, set(products), key=digest)


def rows_of(snapshot: Place, products: Iterable[str]) -> Rows:
    wanted = set(products)
    return [row for row in snapshot_rows(snapshot) if product_id_of(row) in wanted]


def sample_of(snapshot: Place, count: int) -> Rows:
    """All the rows of `count` products."""
    products = map(product_id_of, snapshot_rows(snapshot))
    return rows_of(snapshot, some_of(products, count))
