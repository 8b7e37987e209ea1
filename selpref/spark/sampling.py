"""The stage that turns the sources' samples of sentences into the table `examples`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

import pyarrow as pa
from pyspark.sql import DataFrame

from selpref.columns import concat
from selpref.extract.examples import keep_sample
from selpref.fit.shards import Shard
from selpref.frames.filter import filter_frames
from selpref.grouping import buckets, sort_by
from selpref.settings import Settings
from selpref.spark.blocks import Named, gathered, map_blocks
from selpref.spark.shuffling import Routed, shuffle
from selpref.tuples import GROUP

# The sample by the frames of the parse. Unlike `examples`, it does not depend on the frame filter.
SAMPLE = "sample"
_ROWS_BEFORE_SAMPLING = 500_000


def sample_examples(
    blocks: DataFrame, n_buckets: int, error_rates: pa.Table, settings: Settings
) -> DataFrame:
    """Blocks of `sample` and `examples`, from those of `totals` and of any samples."""
    size = settings.extract.examples_per_slot

    def by_verb(tables: Iterator[Named]) -> Iterator[Routed]:
        for name, table in gathered(map(_frequencies_or_sample, tables)):
            table = keep_sample(table, size) if name == SAMPLE else table
            yield name, table, buckets(table, "verb", n_buckets)

    def sample(parts: Iterator[Named]) -> Iterator[Named]:
        held: dict[str, list[pa.Table]] = defaultdict(list)
        for name, table in parts:
            held[name].append(table)
            if sum(map(len, held[SAMPLE][1:])) > _ROWS_BEFORE_SAMPLING:
                held[SAMPLE] = [keep_sample(concat(held[SAMPLE]), size)]
        if held[SAMPLE] and held["frequencies"]:
            rows = keep_sample(concat(held[SAMPLE]), size)
            frequencies = sort_by(concat(held["frequencies"]), ["verb", "frame"])[0]
            folding = filter_frames(frequencies, error_rates, settings.frames)
            yield SAMPLE, rows
            yield "examples", sort_by(keep_sample(folding.relabelled(rows), size), GROUP)[0]

    return map_blocks(shuffle(blocks, by_verb, n_buckets), sample)


def _frequencies_or_sample(block: Named) -> Named:
    name, table = block
    if name != "totals":
        return SAMPLE, table
    shard = Shard(table)
    return "frequencies", shard.own(shard.frequencies)
