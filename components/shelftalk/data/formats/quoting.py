"""Lines of CSV or TSV to rows of cells, so that a stray quote never swallows the rows below it."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from typing import IO, NamedTuple

_INCHES = re.compile(r'\d ?"')


class SplitRow(NamedTuple):
    line: int  # on which it starts
    text: str  # of that line
    cells: list[str]
    stray_quote: bool = False  # so that its cells cannot be told apart
    unfinished: bool = False  # the file ends inside one of its quoted cells


class RowSplitter:
    """Quotes that follow the rules of CSV are read by them. Any other quote is text, if that gives a whole row."""

    def __init__(self, file: IO[str], separator: str, lines_above: int) -> None:
        self.width = 0  # the header's, which the caller sets
        self.spaced = False  # whether the header has a space after its separators
        self.ends_with_newline = False
        self._file = file
        self._separator = separator
        self._line = lines_above + 1
        self._taken: list[str] = []  # the lines of the row at hand
        self._given_back: deque[str] = deque()  # lines that a stray quote swallowed, to be read again
        sign = re.escape(separator)
        # A properly quoted cell, or else any text up to the next separator.
        self._cell = re.compile(rf' *"(?P<quoted>(?:[^"]|"")*+)" *(?={sign}|\Z)|[^{sign}]*')

    def __iter__(self) -> Iterator[SplitRow]:
        reader = self._reader()
        while True:
            self._taken.clear()
            try:
                row = self._checked(next(reader))
            except StopIteration:
                return
            except csv.Error as error:
                row = self._mended(at_end="end of data" in str(error))
                reader = self._reader()
            self._line += len(self._taken)
            yield row

    def splits_a_phrase(self, line: str) -> bool:
        """Whether a separator is punctuation, as in `Sauce, 14 oz`: a space follows it, unlike in the header."""
        if self.spaced or self._separator == "\t":
            return False
        after_separators = (cell.group() for cell in self._cells(line)[1:])
        return any(text.startswith(" ") and text.strip() for text in after_separators)

    def _reader(self) -> Iterator[list[str]]:
        # Unless it is strict, an unclosed quote swallows rows without a word.
        return csv.reader(self._lines(), delimiter=self._separator, strict=True, skipinitialspace=True)

    def _lines(self) -> Iterator[str]:
        while line := self._given_back.popleft() if self._given_back else self._file.readline():
            self._taken.append(line)
            self.ends_with_newline = line.endswith(("\n", "\r"))
            yield line

    def _checked(self, cells: list[str]) -> SplitRow:
        """Accepts the cells that `csv` gave, unless a stray quote has made one cell of several rows.

        `csv` sees no error if a later inch mark, as in `Pan 12"`, closes the stray quote.
        """
        if len(self._taken) > 1:
            ends_in_inches = bool(_INCHES.search(self._taken[-1]))
            took_many_lines = len(self._taken) > 2
            signs = (ends_in_inches, took_many_lines, self._separator == "\t")
            # In a file of one column, every line looks like a row.
            is_likely = any(signs) if self.width > 1 else all(signs)
            if is_likely and self._is_row(self._taken[-1]) and self._took_rows():
                return self._first_line_alone()
        return SplitRow(self._line, self._taken[0], cells)

    def _mended(self, at_end: bool) -> SplitRow:
        """The row to give after `csv` has refused its quotes. `at_end` says that the file ended inside a quote."""
        first = self._taken[0]
        if len(self._taken) > 1 and self._took_rows():
            return self._first_line_alone()
        is_tsv_row = self._separator == "\t" and self.ends_with_newline and len(self._taken) == 1
        if at_end and not is_tsv_row:
            return SplitRow(self._line, first, self._split(first), unfinished=True)
        return self._first_line_alone(trusted=len(self._taken) == 1)

    def _took_rows(self) -> bool:
        """Are most of the lines below the first whole rows, and so no part of a cell?"""
        below = [line for line in self._taken[1:] if line.strip()]
        return sum(map(self._is_row, below)) > len(below) / 2

    def _first_line_alone(self, trusted: bool = True) -> SplitRow:
        """Makes a row of the first line that was taken, and gives the others back."""
        first = self._taken[0]
        self._given_back.extendleft(reversed(self._taken[1:]))
        del self._taken[1:]
        return SplitRow(self._line, first, self._split(first), stray_quote=not (trusted and self._is_clear(first)))

    def _is_clear(self, line: str) -> bool:
        """Whether it has one reading. The outer quotes of `"Pan 12" wide"` are text in TSV, but in doubt in CSV."""
        as_text = (cell.group().strip() for cell in self._cells(line) if cell["quoted"] is None)
        in_doubt = any(len(text) > 1 and text[0] == text[-1] == '"' for text in as_text)
        return self._is_row(line) and (self._separator == "\t" or not in_doubt)

    def _is_row(self, line: str) -> bool:
        return len(self._cells(line)) == self.width and not self.splits_a_phrase(line)

    def _split(self, line: str) -> list[str]:
        return [_text_of(cell) for cell in self._cells(line)]

    def _cells(self, line: str) -> list[re.Match[str]]:
        """The cells of one line, read without the lines around it."""
        line = line.rstrip("\r\n")
        cells = []
        at = 0
        while at <= len(line) and (cell := self._cell.match(line, at)):
            cells.append(cell)
            at = cell.end() + 1
        return cells


def _text_of(cell: re.Match[str]) -> str:
    quoted = cell["quoted"]
    return cell.group() if quoted is None else quoted.replace('""', '"')
