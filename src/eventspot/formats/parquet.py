"""Parquet with a column of text, read a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eventspot.document import Document, MissingExtraError
from eventspot.formats import jsonl
from eventspot.formats.json_records import Entry, documents_of
from eventspot.formats.source import STDIN, Source
from eventspot.formats.table import column_names

_BATCH_ROWS = 2048


def read(source: Source) -> Iterator[Document]:
    with open_batches(source) as batches:
        for first_row, batch in batches:
            yield from documents_of(records(batch, first_row), jsonl, source)


@contextmanager
def open_batches(source: Source) -> Iterator[Iterator[tuple[int, Any]]]:
    """Arrow batches, each with the number of its first row. Faults in the block name the file."""
    try:
        import pyarrow.parquet
    except ImportError:
        raise MissingExtraError("Reading Parquet", "parquet") from None
    if source.path == STDIN:
        raise source.error("", "Parquet cannot be read from a pipe. Name the file.")
    try:
        with source.binary() as file:
            yield _batches(pyarrow.parquet.ParquetFile(file), source)
    except (pyarrow.ArrowException, UnicodeDecodeError) as error:
        raise source.error("", f"not a readable Parquet file ({error}).") from None


def _batches(file: Any, source: Source) -> Iterator[tuple[int, Any]]:
    names = column_names(file.schema_arrow.names, source)
    first_row = 1
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        yield first_row, batch.rename_columns(names)
        first_row += len(batch)


def records(batch: Any, first_row: int) -> Iterator[Entry]:
    names = batch.schema.names
    for number, row in enumerate(zip(*map(_values, batch.columns), strict=True), first_row):
        yield f"row {number}", dict(zip(names, row, strict=True)), ""


def _values(column: Any) -> list[Any]:
    import pyarrow

    # Python's dates cannot hold nanoseconds, and JSON has no dates anyway.
    if pyarrow.types.is_temporal(column.type):
        column = column.cast(pyarrow.string())
    return column.to_pylist()
