"""Tables to and from the bytes of a Parquet file, or of an Arrow stream."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from selpref.columns import compact, concat, is_text

MAGIC = b"PAR1"
ROWS_PER_GROUP = 50_000


def to_stream(table: pa.Table) -> bytes:
    """Arrow's own format: twice the size of Parquet, and a fifth of the work. For what is not stored."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(
        sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    ) as writer:
        writer.write_table(_with_own_words(table))
    return sink.getvalue().to_pybytes()


def from_either(content: bytes) -> pa.Table:
    """The table of `to_parquet` or of `to_stream`."""
    if content.startswith(MAGIC):
        return from_parquet(content)
    return concat([pa.ipc.open_stream(content, options=pa.ipc.IpcReadOptions(use_threads=False)).read_all()])


def to_parquet(table: pa.Table) -> bytes:
    """A file that only selpref reads, and reads whole."""
    # A column that cannot be null is quicker to write.
    fields = [field.with_nullable(table[field.name].null_count > 0) for field in table.schema]
    return _written([table.cast(pa.schema(fields))], compression="lz4", write_statistics=False)


def to_searchable_parquet(table: pa.Table) -> bytes:
    """A file for any reader. If it is sorted by its first column, one value of that costs one row group."""
    groups = [table.slice(start, ROWS_PER_GROUP) for start in range(0, max(len(table), 1), ROWS_PER_GROUP)]
    return _written(groups, write_statistics=table.column_names[:1])


def _written(groups: Sequence[pa.Table], **options: Any) -> bytes:
    sink, schema = pa.BufferOutputStream(), groups[0].schema
    with pq.ParquetWriter(
        sink,
        schema,
        use_dictionary=[field.name for field in schema if pa.types.is_dictionary(field.type)],
        dictionary_pagesize_limit=2**30,
        store_schema=False,  # readers then see plain strings
        **options,
    ) as writer:
        for group in groups:
            writer.write_table(_with_own_words(group), row_group_size=max(len(group), 1))
    return sink.getvalue().to_pybytes()


def _with_own_words(table: pa.Table) -> pa.Table:
    """Arrow stores a whole dictionary with each part of a table, so it gets only the words that it uses."""
    columns = [compact(column) if pa.types.is_dictionary(column.type) else column for column in table.columns]
    return pa.Table.from_arrays(columns, schema=table.schema)


def coded_file(source: pa.NativeFile) -> pq.ParquetFile:
    """A Parquet file whose text is read dictionary-encoded."""
    metadata = pq.read_metadata(source)
    texts = [field.name for field in metadata.schema.to_arrow_schema() if is_text(field.type)]
    return pq.ParquetFile(source, metadata=metadata, read_dictionary=texts)


def from_parquet(content: bytes | pa.Buffer, columns: Sequence[str] | None = None) -> pa.Table:
    """The table in single chunks, with its text dictionary-encoded."""
    return concat([coded_file(pa.BufferReader(content)).read(columns, use_threads=False)])
