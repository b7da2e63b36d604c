"""The shop's file, which a refresh reads several times: to inspect it, to store it, and to write its titles."""

from collections.abc import Iterator

from shelftalk.common.errors import InputError
from shelftalk.data.read import Source, SourceRow
from shelftalk.data.rows import MALFORMED
from shelftalk.storage.files import digest, digest_files, fetched


class Export(Source):
    """A reading fails before its last row if the file has changed. So what is published is what was inspected."""

    _checksum: int | None = None  # of the first reading
    _last_row_fault = ""

    def source_rows(self) -> Iterator[SourceRow]:
        checksum = 0
        previous = None  # each row is held back until the next comes, so that the last one is known
        for each in super().source_rows():
            checksum = hash((checksum, *each.row.values()))
            if previous is not None:
                yield previous
            previous = each
        if self._checksum not in (None, checksum):
            raise InputError(f"{self.path} changed while it was being read: try again when it is complete")
        self._checksum = checksum
        if previous is not None:
            yield previous._replace(row=self._as_rejected(previous.row)) if self._last_row_fault else previous

    def read_to_last_row(self) -> dict[str, str]:
        last_row: dict[str, str] = {}
        for row in self:
            last_row = row
        return last_row

    def reject_last_row(self, reason: str) -> None:
        """Every later reading gives the last row as malformed."""
        self._last_row_fault = reason

    def _as_rejected(self, row: dict[str, str]) -> dict[str, str]:
        # Half of an id would name another product.
        unknown = {self.last_column: ""} if self.last_column in ("id", "product_id") else {}
        return row | unknown | {MALFORMED: self._last_row_fault}

    @property
    def last_column(self) -> str:
        """Our name for the file's last column, or nothing if we have none."""
        return next((ours for ours, theirs in self.columns.items() if theirs == self.cells.columns[-1]), "")

    def file_digest(self) -> str:
        """A digest of its bytes, and of which column holds the titles."""
        with fetched(self.path) as file:
            return digest(digest_files(file), self.columns["title"])
