"""Sorting, summing, joining and hashing tables by the codes of their text columns."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import xxhash
from numpy.typing import NDArray

from selpref.arrays import Ints, joint_key, run_starts, sorted_keys
from selpref.columns import codes, compact, encoded, index_in, is_text, position_in, ranked, with_columns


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
