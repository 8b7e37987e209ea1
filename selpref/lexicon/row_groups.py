"""The wanted rows of one Parquet file, without decoding the row groups that have none."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from selpref.columns import position_in
from selpref.errors import InputError, did_you_mean
from selpref.parquet import coded_file


def row_groups(
    source: pa.NativeFile, table: str, columns: Sequence[str] | None, wanted: Mapping[str, pa.Array]
) -> Iterator[pa.Table]:
    """A table for each row group that may have wanted rows, or else an empty one."""
    file = coded_file(source)
    known = file.schema_arrow.names
    columns = list(known if columns is None else columns)
    needed = list(dict.fromkeys([*columns, *wanted]))
    for column in needed:
        if column not in known:
            raise InputError(f"The table {table} has no column {column!r}.{did_you_mean(column, known)}")
    first, groups = known[0], list(range(file.num_row_groups))
    if first in wanted:
        groups = [group for group in groups if _has_any(file, group, first, wanted[first])]
    if not groups:
        yield file.schema_arrow.empty_table().select(columns)
    for group in groups:
        rows = file.read_row_group(group, needed, use_threads=False)
        is_wanted = np.all([position_in(rows[name], words) >= 0 for name, words in wanted.items()], axis=0)
        yield rows.select(columns) if is_wanted.all() else rows.select(columns).filter(is_wanted)


def _has_any(file: pq.ParquetFile, group: int, first: str, words: pa.Array) -> bool:
    """By the row group's statistics, and then by its dictionary."""
    bounds = file.metadata.row_group(group).column(0).statistics
    if bounds and bounds.has_min_max:
        is_within = pc.and_(pc.greater_equal(words, bounds.min), pc.less_equal(words, bounds.max))
        if not is_within.true_count:
            return False
    chunks = file.read_row_group(group, [first], use_threads=False)[first].chunks
    return any(pc.is_in(chunk.dictionary, words).true_count for chunk in chunks)
