"""Arrow tables whose text columns are dictionary-encoded, so that NumPy works on their codes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from selpref.arrays import Flags, Ints, pick

Column: TypeAlias = pa.Array | pa.ChunkedArray

TEXT = pa.dictionary(pa.int32(), pa.string())
_ROWS_IN_CACHE = 1 << 16


def encoded(column: Column) -> pa.DictionaryArray:
    """A text column as one dictionary array."""
    if not pa.types.is_dictionary(column.type):
        column = column.cast(pa.string()).dictionary_encode()
    if isinstance(column, pa.ChunkedArray):
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return column


def codes(column: Column) -> Ints:
    """Each row's position in the dictionary of `encoded(column)`."""
    return encoded(column).indices.to_numpy()


def text(positions: Ints, words: pa.Array | Sequence[str]) -> pa.DictionaryArray:
    """The text column `words[positions]`."""
    dictionary = words if isinstance(words, pa.Array) else pa.array(words, pa.string())
    return pa.DictionaryArray.from_arrays(np.asarray(positions, np.int32), dictionary, safe=False)


def constant(word: str, length: int) -> pa.DictionaryArray:
    return text(np.zeros(length, np.int32), [word])


def position_in(column: Column, words: pa.Array | Sequence[str]) -> Ints:
    """Each row's position among `words`, or -1."""
    array = encoded(column)
    wanted = words if isinstance(words, pa.Array) else pa.array(words, pa.string())
    if 4 * len(array.dictionary) < len(wanted):  # hash the short side, which is ten times quicker
        near = np.flatnonzero(pc.is_in(wanted, array.dictionary).to_numpy(zero_copy_only=False))
        found = pick(near.astype(np.int32), index_in(array.dictionary, wanted.take(near)), -1)
    else:
        found = index_in(array.dictionary, wanted)
    return found.take(array.indices.to_numpy())


def index_in(values: Any, among: Any) -> Ints:
    """Each value's first position among the others, or -1. Both are Arrow or NumPy arrays."""
    return pc.index_in(pa.array(values), pa.array(among)).fill_null(-1).to_numpy()


def is_in(column: Column, *words: str) -> Flags:
    array = encoded(column)
    is_wanted = pc.is_in(array.dictionary, pa.array(words, pa.string())).to_numpy(zero_copy_only=False)
    return is_wanted.take(array.indices.to_numpy())


def replaced(column: Column, where: Flags, word: str) -> pa.DictionaryArray:
    """The column with `word` in the chosen rows."""
    array = encoded(column)
    words, position = array.dictionary, array.dictionary.index(word).as_py()
    if position < 0:
        words, position = pa.concat_arrays([words, pa.array([word])]), len(words)
    return text(np.where(where, position, array.indices.to_numpy()), words)


def with_columns(table: pa.Table, **columns: Any) -> pa.Table:
    """The table with these columns replaced or added."""
    return pa.table({**dict(zip(table.column_names, table.columns, strict=True)), **columns})


def compact(column: Column) -> pa.DictionaryArray:
    """The column with only the words that it uses in its dictionary."""
    array = encoded(column)
    if len(array.dictionary) > 8 * len(array):
        used = array.indices.dictionary_encode()
        return text(used.indices.to_numpy(), array.dictionary.take(used.dictionary))
    positions, is_used = array.indices.to_numpy(), np.zeros(len(array.dictionary), bool)
    for start in range(0, len(positions), _ROWS_IN_CACHE):
        is_used[positions[start : start + _ROWS_IN_CACHE].astype(np.intp)] = True
        if is_used.all():
            return array
    return text((np.cumsum(is_used, dtype=np.int32) - 1).take(positions), array.dictionary.filter(is_used))


def ranked(column: Column) -> pa.DictionaryArray:
    """The column with a sorted dictionary free of repeats, so that codes compare as words do."""
    array = encoded(column)
    if len(array.dictionary) < 2 or pc.all(pc.less(array.dictionary[:-1], array.dictionary[1:])).as_py():
        return array
    distinct = array.dictionary.dictionary_encode()
    order = pc.sort_indices(distinct.dictionary).to_numpy()
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order), dtype=np.int32)
    return text(
        rank[distinct.indices.to_numpy()].take(array.indices.to_numpy()), distinct.dictionary.take(order)
    )


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_dictionary(kind) or pa.types.is_string(kind) or pa.types.is_large_string(kind)


def concat(tables: Iterable[pa.Table]) -> pa.Table:
    """Tables with the same columns, as one table of single chunks."""
    tables = list(tables)
    whole = {}
    for field in tables[0].schema:
        parts = [chunk for table in tables for chunk in table[field.name].chunks]
        if is_text(field.type):
            whole[field.name] = encoded(pa.chunked_array([encoded(part) for part in parts], TEXT))
        else:
            whole[field.name] = pa.chunked_array(parts, field.type).combine_chunks()
    return pa.table(whole)


def in_batches(tables: Iterable[pa.Table], n_rows: int) -> Iterator[list[pa.Table]]:
    """The tables, so many at a time as have about this many rows. Work on distinct words pays only in bulk."""
    held: list[pa.Table] = []
    size = 0
    for table in tables:
        held.append(table)
        size += len(table)
        if size >= n_rows:
            yield held
            held, size = [], 0
    if size:
        yield held


def decoded(table: pa.Table) -> pa.Table:
    """The table with plain strings in place of dictionaries, as users get it."""
    plain = [field.with_type(pa.string()) if is_text(field.type) else field for field in table.schema]
    return table.cast(pa.schema(plain))
