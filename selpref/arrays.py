"""Runs, ranges and sorting in NumPy arrays of integers."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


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


def pick(values: NDArray[Any], positions: Ints, missing: float) -> NDArray[Any]:
    """`values[positions]`, with `missing` where the position is -1."""
    return np.append(values, np.array(missing, values.dtype))[positions]
