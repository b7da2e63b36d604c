"""Reading and sampling the products of a snapshot, which may be too large for memory."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence

from shelftalk.core.task import Task
from shelftalk.data.rows import Rows
from shelftalk.data.snapshot import snapshot_rows
from shelftalk.storage.files import digest
from shelftalk.storage.s3 import Place

ID_COLUMNS = ("product_id", "id")  # those that `product_id_of` reads


def product_id_of(row: Mapping[str, str]) -> str:
    return row["product_id"] or row["id"]


def id_column(snapshot: Place, task: Task) -> str:
    """The column that names a product. If no listing has a product_id, each is a product."""
    column = task.item_kind.key
    if column == "id" or any(row[column] for row in snapshot_rows(snapshot, [column])):
        return column
    return "id"


def by_product(snapshot: Place, task: Task, columns: Sequence[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """These columns of each row, with its product's id. A listing that lacks one gets no title, so it is left out."""
    column = id_column(snapshot, task)
    for row in snapshot_rows(snapshot, [column, *columns]):
        if product := row[column]:
            yield product, row


def some_of(products: Iterable[str], count: int) -> list[str]:
    """A sample of `count` ids. It is chosen by their hashes, so a catalog that changes a little keeps most of it."""
    return heapq.nsmallest(count, set(products), key=digest)


def rows_of(snapshot: Place, products: Iterable[str]) -> Rows:
    wanted = set(products)
    return [row for row in snapshot_rows(snapshot) if product_id_of(row) in wanted]


def sample_of(snapshot: Place, count: int) -> Rows:
    """All the rows of `count` products."""
    products = map(product_id_of, snapshot_rows(snapshot, ID_COLUMNS))
    return rows_of(snapshot, some_of(products, count))
