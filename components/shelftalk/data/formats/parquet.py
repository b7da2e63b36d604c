"""Parquet."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from shelftalk.data.formats.cells import Cells, Ending, ReadOptions
from shelftalk.data.formats.header import under_header
from shelftalk.data.formats.limits import UnreadableError, check_unpacked
from shelftalk.data.rows import as_text

_ROWS_AT_ONCE = 256


def read(path: Path, options: ReadOptions) -> Cells:
    try:
        metadata = pq.read_metadata(path)
    except pa.ArrowException as error:
        raise UnreadableError(str(error)) from None
    size = sum(metadata.row_group(at).total_byte_size for at in range(metadata.num_row_groups))
    check_unpacked(size, options.most_unpacked)
    header = metadata.schema.to_arrow_schema().names
    return Cells(header, lambda: under_header(header, enumerate(_lines(path), start=1), options.known), Ending())


def _lines(path: Path) -> Iterator[list[str]]:
    try:
        with pq.ParquetFile(path, buffer_size=2**20) as file:
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                    yield [as_text(value) for value in values]
    except pa.ArrowException as error:
        raise UnreadableError(str(error)) from None
