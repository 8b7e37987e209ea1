"""The stage that adds up the counts of all sources, into shards."""

from __future__ import annotations

import math
from collections.abc import Iterator

from pyspark import Broadcast
from pyspark.sql import DataFrame, SparkSession

from selpref.fit import shards
from selpref.fit.priors import slot_totals
from selpref.fit.shards import Shard
from selpref.frames.filter import frame_evidence
from selpref.frames.settings import FrameSettings
from selpref.spark.blocks import ROWS_PER_BLOCK, Named, map_blocks
from selpref.spark.shuffling import Routed, shuffle
from selpref.taxonomy import Taxonomy

ROWS_PER_SHARD = 2_100_000  # which a worker sums and fits within 1 GB
LEAST_BYTES_PER_ROW = 4
ROWS_PER_TUPLE = 1.25  # at most, with those of the clauses


def shard_count(spark: SparkSession, stored_bytes: int, n_tuples: float = math.inf) -> int:
    """Enough shards for each to fit in a worker, in whole rounds of the cores."""
    cores = spark.sparkContext.defaultParallelism
    n_rows = min(stored_bytes / LEAST_BYTES_PER_ROW, n_tuples * ROWS_PER_TUPLE)
    return cores * max(math.ceil(n_rows / ROWS_PER_SHARD / cores), 1)


def add_up(
    tuples: DataFrame, n_shards: int, taxonomy: Broadcast[Taxonomy], settings: FrameSettings
) -> DataFrame:
    """From blocks of `tuples.SCHEMA`: per shard, `totals` and its share of what all shards must know."""

    def route(tables: Iterator[Named]) -> Iterator[Routed]:
        from selpref.extract.summing import combined

        for table in combined((shards.without_copies(table) for _, table in tables), ROWS_PER_BLOCK):
            yield "tuples", *shards.sharded(table, n_shards)

    def total(parts: Iterator[Named]) -> Iterator[Named]:
        for totals in shards.merged(table for _, table in parts):
            yield "totals", totals
            shard = Shard(totals)
            yield "frame_evidence", frame_evidence(shard.own(shard.frequencies), settings)
            yield (
                "slot_totals",
                slot_totals(shards.with_fillers(shard.tuples, taxonomy.value)),
            )

    return map_blocks(shuffle(tuples, route, n_shards), total)
