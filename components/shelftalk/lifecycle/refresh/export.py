"""The shop's file, which a refresh goes through several times: to inspect it, to store it, and to write its titles."""

import weakref
from collections.abc import Iterator
from pathlib import Path

from shelftalk.common.batching import batched
from shelftalk.common.errors import InputError
from shelftalk.common.spool import Spool
from shelftalk.data.read import Source, SourceRow
from shelftalk.data.rows import MALFORMED
from shelftalk.storage.files import digest, digest_files, fetched

_ROWS_IN_A_RECORD = 256  # of the spool, which is several times slower with one


class Export(Source):
    """A reading fails before its last row if the file has changed. So what is published is what was inspected."""

    _checksum: int | None = None  # of the first reading
    _bytes_digest = ""  # of the file, as that reading began
    _earlier_rows: Spool | None = None  # all but the last
    _last_row: dict[str, str] | None = None
    _last_row_fault = ""

    def __iter__(self) -> Iterator[dict[str, str]]:
        """The rows come from a spool, which is much faster than to parse and clean them again."""
        for rows in self._spooled().values():
            yield from rows
        if not self._is_unchanged():
            raise self._changed()
        if self._last_row is not None:
            yield self._as_judged(self._last_row)

    def source_rows(self) -> Iterator[SourceRow]:
        """With the file's other cells. The spool lacks those, so this reads the file."""
        checksum = 0
        previous = None  # each row is held back until the next comes, so that the last one is known
        for each in super().source_rows():
            checksum = hash((checksum, *each.row.values()))
            if previous is not None:
                yield previous
            previous = each
        if self._checksum not in (None, checksum):
            raise self._changed()
        self._checksum = checksum
        if previous is not None:
            yield previous._replace(row=self._as_judged(previous.row))

    def read_to_last_row(self) -> dict[str, str]:
        self._spooled()
        return self._last_row or {}

    def reject_last_row(self, reason: str) -> None:
        """Every later reading gives the last row as malformed."""
        self._last_row_fault = reason

    @property
    def last_column(self) -> str:
        """Our name for the file's last column, or nothing if we have none."""
        return next((ours for ours, theirs in self.columns.items() if theirs == self.cells.columns[-1]), "")

    def file_digest(self) -> str:
        """A digest of its bytes, and of which column holds the titles."""
        self._spooled()
        return digest(self._bytes_digest, self.columns["title"])

    def _spooled(self) -> Spool:
        if self._earlier_rows is None:
            self._bytes_digest = self._digest_now()
            records = batched(self._all_but_the_last_row(), _ROWS_IN_A_RECORD)
            self._earlier_rows = Spool(("", rows) for rows in records)
            weakref.finalize(self, self._earlier_rows.close)
        return self._earlier_rows

    def _all_but_the_last_row(self) -> Iterator[dict[str, str]]:
        self._last_row = None
        for each in self.source_rows():
            if self._last_row is not None:
                yield self._last_row
            self._last_row = each.row

    def _digest_now(self) -> str:
        with fetched(self.path) as file:
            return digest_files(file)

    def _is_unchanged(self) -> bool:
        """A file on S3 is read from a copy of our own, which nobody changes."""
        return not isinstance(self.path, Path) or self._digest_now() == self._bytes_digest

    def _changed(self) -> InputError:
        return InputError(f"{self.path} changed while it was being read: try again when it is complete")

    def _as_judged(self, last_row: dict[str, str]) -> dict[str, str]:
        if not self._last_row_fault:
            return dict(last_row)
        # Half of an id would name another product.
        unknown = {self.last_column: ""} if self.last_column in ("id", "product_id") else {}
        return last_row | unknown | {MALFORMED: self._last_row_fault}
