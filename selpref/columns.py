"""Arrow tables whose text columns are dictionary-encoded, so that NumPy works on their codes."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import xxhash
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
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


def dense_ranks(values: Ints) -> tuple[Ints, int]:
    """Each value's rank among the distinct values, and their number. Quicker than a sort if many repeat."""
    distinct = pa.array(values).dictionary_encode()
    rank = np.empty(len(distinct.dictionary), np.int64)
    rank[np.argsort(distinct.dictionary.to_numpy())] = np.arange(len(rank))
    return rank.take(distinct.indices.to_numpy()), len(rank)


def joint_key(parts: Iterable[Ints]) -> NDArray[np.int64]:
    """One integer per row that sorts as the row's parts do."""
    parts = [part - least if (least := part.min(initial=0)) < 0 else part for part in parts]
    ranges = [int(part.max(initial=0)) + 1 for part in parts]
    key, key_range = parts[0].astype(np.int64), ranges[0]
    for at, (part, part_range) in enumerate(zip(parts[1:], ranges[1:], strict=True), 1):
        # If all will not fit, rank the key as early as will do, while it has few distinct values.
        rest = math.prod(ranges[at:])
        if key_range * part_range >= 2**63 or key_range * rest >= 2**63 > len(key) * rest:
            ranks, key_range = dense_ranks(key)
            key = ranks.astype(np.int64, copy=False)
        if key_range * part_range >= 2**63:
            part, part_range = dense_ranks(part)
        key *= part_range
        key += part
        key_range *= part_range
    return key


def hashed(table: pa.Table, keys: Sequence[str]) -> NDArray[np.uint64]:
    """A hash of each row's text keys that is the same in every process."""
    mixed = np.zeros(len(table), np.uint64)
    for key in keys:
        array = compact(table[key])
        own = _hashes(array.dictionary).take(codes(array))
        mixed = (mixed ^ (mixed >> np.uint64(32)) ^ own) * np.uint64(0x9E3779B97F4A7C15)
    return mixed


def _hashes(words: pa.Array) -> NDArray[np.uint64]:
    return np.fromiter(
        map(xxhash.xxh3_64_intdigest, words.cast(pa.binary()).to_pylist()), np.uint64, len(words)
    )


def word_places(words: pa.Array) -> Ints:
    """A hash of 24 bits that is the same in every process and release, since files are named by it."""
    return (_hashes(words) >> np.uint64(40)).astype(np.int64)


def buckets(table: pa.Table, key: str, n_buckets: int) -> Ints:
    """The same bucket for the same word. Each bucket is a range of `word_places`."""
    array = encoded(table[key])
    return (word_places(array.dictionary) * n_buckets >> 24).astype(np.int32).take(codes(array))


def run_starts(*sorted_keys: Ints) -> Ints:
    """Where each run of equal keys starts."""
    starts = np.zeros(len(sorted_keys[0]), bool)
    starts[:1] = True
    for key in sorted_keys:
        starts[1:] |= key[1:] != key[:-1]
    return np.flatnonzero(starts)


def run_index(starts: Ints, length: int) -> Ints:
    """The run that each of `length` rows is in."""
    return np.repeat(np.arange(len(starts)), np.diff(starts, append=length))


def spans(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Every position in these ranges, as (its range, the position)."""
    owner = np.repeat(np.arange(len(starts)), lengths)
    return owner, np.arange(len(owner)) + (starts - np.cumsum(lengths) + lengths)[owner]


def sorted_keys(key: Ints) -> tuple[Ints, Ints]:
    """Keys that are not negative, sorted, and the stable order that sorts them."""
    row_bits = len(key).bit_length()
    if int(key.max(initial=0)) >> (63 - row_bits):
        order = np.argsort(key, kind="stable")
        return key.take(order), order
    packed = key.astype(np.int64)  # sorting values is several times as fast as argsort
    packed <<= row_bits
    packed |= np.arange(len(key))
    packed.sort()
    order = packed & ((1 << row_bits) - 1)
    packed >>= row_bits
    return packed, order


def order_by(*parts: Ints) -> Ints:
    """The stable order that sorts by the first part, then the second, and so on."""
    return sorted_keys(joint_key(parts))[1]


def sorted_set(values: Ints) -> Ints:
    """As `np.unique`, whose hash table is several times as slow as a sort."""
    values = np.sort(values)
    return values[run_starts(values)]


def distinct_keys(key: Ints) -> tuple[Ints, Ints, Ints]:
    """As `np.unique`, with where each key first is and each row's place among them, but quicker."""
    key, order = sorted_keys(key)
    starts, position = run_starts(key), np.empty(len(key), np.int64)
    position[order] = run_index(starts, len(key))
    return key[starts], order[starts], position


def _sorting(table: pa.Table, keys: Sequence[str]) -> tuple[pa.Table, Ints, Ints]:
    """The table with `ranked` keys, the order that sorts it, and where each key starts in that order."""
    table = with_columns(table, **{key: ranked(table[key]) for key in keys if is_text(table[key].type)})
    parts = (codes(column) if is_text(column.type) else column.to_numpy() for column in table.select(keys))
    key, order = sorted_keys(joint_key(parts))
    return table, order, run_starts(key)


def sort_by(table: pa.Table, keys: Sequence[str]) -> tuple[pa.Table, Ints]:
    """The table in stable order of these text or integer columns, and where each key starts."""
    table, order, starts = _sorting(table, keys)
    return table.take(order), starts


def sum_by(table: pa.Table, keys: Sequence[str], values: Sequence[str] = ("count",)) -> pa.Table:
    """One row per distinct key, sorted, with its values summed. Floats are added in the order given."""
    keyed, order, starts = _sorting(table.select(keys), keys)
    sums = {value: np.add.reduceat(table[value].to_numpy().take(order), starts) for value in values}
    return with_columns(keyed.take(order.take(starts)), **sums)


def lookup(rows: pa.Table, among: pa.Table, keys: Sequence[str]) -> Ints:
    """For each row, the position of the first row of `among` with the same text keys, or -1."""
    if not len(rows) or not len(among):
        return np.full(len(rows), -1, np.int32)
    parts = []
    for key in keys:
        known = ranked(among[key])
        parts.append(np.concatenate([codes(known), position_in(rows[key], known.dictionary)]) + 1)
    joint = joint_key(parts)
    return index_in(joint[len(among) :], joint[: len(among)])


def pick(values: NDArray[Any], positions: Ints, missing: float) -> NDArray[Any]:
    """`values[positions]`, with `missing` where the position is -1."""
    return np.append(values, np.array(missing, values.dtype))[positions]
