"""The columns of an input that are carried into its output.

They are read apart from the rows that a model is given, so they reach no model, cache key or snapshot.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing

from shelftalk.common.errors import InputError
from shelftalk.common.spool import Spool
from shelftalk.data.columns import find_column, list_columns
from shelftalk.data.formats.cells import Record, column_key
from shelftalk.data.listings.gather import group_key
from shelftalk.data.read import Source
from shelftalk.data.rows import MALFORMED, Row
from shelftalk.data.shops.product import Inheritance, well_formed_records

_CLASH_PREFIX = "input_"
_BETWEEN_VALUES = " | "

KeptCells = dict[str, str]  # under their names in the output


def find_kept_column(source: Source, name: str) -> str | None:
    """The name as the file writes it."""
    return find_column(source.cells, name, source.path) if column_key(name) else None


def no_such_column(name: str, sources: Sequence[Source]) -> InputError:
    found = {f"{source.path} has {list_columns(source.cells)}": None for source in sources}
    return InputError(f"there is no column '{name}' to keep: {'; '.join(found)}")


class KeptColumns:
    def __init__(self, source: Source, names: Sequence[str], outputs: Collection[str]) -> None:
        """`outputs` are the output's own columns. A kept column that has the name of one gets another."""
        self._source = source
        self._keys: dict[str, str] = {}  # by the name in the output
        for name in names:
            column = find_kept_column(source, name)
            if column is None:
                raise no_such_column(name, [source])
            if column_key(column) not in self._keys.values():
                self._keys[self._free_name(column.strip(), outputs)] = column_key(column)

    def _free_name(self, name: str, outputs: Collection[str]) -> str:
        if name not in outputs:
            return name
        while name in outputs or name in self._source.cells.columns:
            name = _CLASH_PREFIX + name
        return name

    @property
    def names(self) -> list[str]:
        """In the output."""
        return list(self._keys)

    def of_each_row(self) -> Iterator[KeptCells]:
        return (cells for _, cells in self._rows_with_cells())

    def of_each_product(self) -> Iterator[KeptCells]:
        """In the order of their first listings. Where its listings disagree, a cell has each of their values once."""
        with closing(Spool((group_key(row), cells) for row, cells in self._rows_with_cells())) as spool:
            for group in spool.groups():
                yield {name: _joined([cells[name] for _, cells in group]) for name in self._keys}

    def _rows_with_cells(self) -> Iterator[tuple[Row, KeptCells]]:
        inheritance = self._source.layout.inheritance
        parents = self._parents(inheritance) if inheritance else {}
        for row, product in self._source.source_rows():
            record = product.record
            if MALFORMED in record:
                record = self._still_in_place(record)
            elif inheritance and parents:
                record = _filled(record, parents.get(inheritance.parent_key(record), {}))
            yield row, {name: record.get(key, "") for name, key in self._keys.items()}

    def _parents(self, inheritance: Inheritance) -> dict[str, Record]:
        """Of each product, only the cells that are both kept and inherited."""
        inherited = [key for key in self._keys.values() if inheritance.columns.fullmatch(key)]
        parents: dict[str, Record] = {}
        for record in well_formed_records(self._source.cells) if inherited else ():
            for own_key in filter(None, inheritance.own_keys(record)):
                parents.setdefault(own_key, {key: record.get(key, "") for key in inherited})
        return parents

    def _still_in_place(self, malformed: Record) -> Record:
        """Any cell but the first may have moved to another column, and a wrong SKU is worse than none."""
        first = column_key(self._source.cells.columns[0])
        return {first: malformed.get(first, "")}


def _filled(record: Record, parent: Mapping[str, str]) -> Record:
    return record | {key: text for key, text in parent.items() if not record.get(key, "").strip()}


def _joined(cells: Sequence[str]) -> str:
    return _BETWEEN_VALUES.join(dict.fromkeys(cell for cell in cells if cell.strip()))
