"""Bringing the rows of blocks together by bucket."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import TaskContext
from pyspark.sql import DataFrame

from selpref.arrays import Ints, run_starts
from selpref.columns import with_columns
from selpref.parquet import to_stream
from selpref.spark.blocks import BLOCKS, Named, decoded_blocks, gathered

Routed = tuple[str, pa.Table, Ints]  # with each row's bucket
Route = Callable[[Iterator[Named]], Iterable[Routed]]

MOST_PARTS = 400  # of one block; with more buckets, a second shuffle is cheaper


def shuffle(blocks: DataFrame, route: Route, n_buckets: int) -> DataFrame:
    """Blocks again, with the rows that `route` gives the same bucket in the same partition.

    Each table is cut into a part for every bucket, so `route` does well to join small ones first.
    """
    if n_buckets <= MOST_PARTS:
        return _scattered(blocks, route, n_buckets)
    # Cutting each block into a part for every bucket takes time that grows as the square of the input.
    # So rows go first to any lane of their range of buckets, and from there to their own.
    width = math.isqrt(n_buckets - 1) + 1

    def to_range(tables: Iterator[Named]) -> Iterator[Routed]:
        task = TaskContext.get()
        lane = task.partitionId() % width if task else 0  # the same if the task runs again
        for name, table, bucket in route(tables):
            yield name, with_columns(table, bucket=bucket), bucket // width * width + lane

    def to_bucket(tables: Iterator[Named]) -> Iterator[Routed]:
        for name, table in gathered(tables):
            yield name, table.drop_columns("bucket"), table["bucket"].to_numpy()

    return _scattered(_scattered(blocks, to_range, width * width), to_bucket, n_buckets)


def _scattered(blocks: DataFrame, route: Route, n_buckets: int) -> DataFrame:
    partition_keys = _partition_keys(n_buckets)

    def scattered(batches: Iterable[Any]) -> Iterator[Any]:
        import pandas as pd

        for name, table, bucket in route(decoded_blocks(batches)):
            order = np.argsort(bucket.astype(np.min_scalar_type(n_buckets)), kind="stable")
            starts = run_starts(bucket[order])
            parts = [to_stream(table.take(rows)) for rows in np.split(order, starts[1:]) if len(rows)]
            if parts:
                keys = partition_keys[bucket[order[starts]]]
                yield pd.DataFrame(
                    {"name": pd.Series([name] * len(parts), dtype=object), "data": parts, "key": keys}
                )

    return blocks.mapInPandas(scattered, f"{BLOCKS}, key int").repartition(n_buckets, "key").drop("key")


@cache
def _partition_keys(n_buckets: int) -> Ints:
    """For each partition, an integer that Spark's hash sends there, so that no two buckets share one."""

    def rotated(bits: Any, by: int) -> Any:
        return (bits << np.uint32(by)) | (bits >> np.uint32(32 - by))

    keys = np.arange(40 * n_buckets, dtype=np.uint32)
    mixed = rotated(keys * np.uint32(0xCC9E2D51), 15) * np.uint32(0x1B873593)  # Murmur3, with Spark's seed
    mixed = (rotated(mixed ^ np.uint32(42), 13) * np.uint32(5) + np.uint32(0xE6546B64)) ^ np.uint32(4)
    for shift, factor in (16, 0x85EBCA6B), (13, 0xC2B2AE35), (16, 1):
        mixed = (mixed ^ (mixed >> np.uint32(shift))) * np.uint32(factor)
    return np.unique(mixed.view(np.int32) % n_buckets, return_index=True)[1].astype(np.int32)
