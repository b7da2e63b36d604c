"""What one row of a task's output stands for: a row of a catalog, a listing, or a product with all its listings."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from shelftalk.common.batching import Gathered
from shelftalk.data.rows import CATALOG, PRODUCT_COLUMNS, Row, Screened, Table, source_digest


class ItemKind(ABC):
    """How a task groups a file's rows into items. A system is given items, and answers each with one output row."""

    table: Table
    inputs: tuple[str, ...]  # the columns that a system may read
    echoed: tuple[str, ...]  # the item's columns that the output repeats. The first identifies it.
    shown: tuple[str, ...]  # what stands for an item in a table of results
    has_listings: bool  # a product is all the rows that share a product_id

    @property
    def key(self) -> str:
        return self.echoed[0]

    @abstractmethod
    def gather(self, rows: Iterable[Screened]) -> Iterator[Gathered]:
        """One item for each output row, in any order."""

    def rows_read(self, item: Row) -> Sequence[Row]:
        """The rows that the item's output is made from."""
        return item["listings"].rows if self.has_listings else [item]

    def own_rows(self, item: Row) -> Sequence[Row]:
        """Those of them that belong to no other item."""
        return [item]

    def without_labels(self, item: Row) -> Row:
        visible = (*self.inputs, "listings") if self.has_listings else self.inputs
        return {name: value for name, value in item.items() if name in visible}

    def source(self, item: Row) -> str:
        """A digest of the item's own input, which is what a pin belongs to."""
        return source_digest(self.rows_read(item), self.inputs)

    def product_key(self, row: Row) -> str:
        """What the rows of one product share, even across files: its product_id, or else a digest of its input."""
        return row.get("product_id") or source_digest([row], self.inputs)

    def cache_key(self, item: Row) -> str:
        """A digest of all in the file that the item's output depends on."""
        return self.source(item)


class EachRow(ItemKind):
    table = CATALOG
    inputs = PRODUCT_COLUMNS
    echoed = ("id", "title")
    shown = PRODUCT_COLUMNS
    has_listings = False

    def gather(self, rows: Iterable[Screened]) -> Iterator[Gathered]:
        return (Gathered(place, row, reason) for place, (row, reason) in enumerate(rows))
