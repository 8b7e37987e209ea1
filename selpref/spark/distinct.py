"""Counting each distinct sentence once, across all files.

Rows carry a hash of their `sentence` and one of its `parse`, that is, of all the rows that it gave.
Copies of a sentence may have been parsed differently; the lowest `parse` stands for them, whatever the
order of the files. Rows from tables and n-grams have no sentence, written 0, and all count.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from selpref import tuples
from selpref.arrays import run_index, run_starts
from selpref.columns import concat
from selpref.grouping import sort_by, sum_by
from selpref.spark.blocks import Named, gathered, map_blocks
from selpref.spark.shuffling import Routed, shuffle

_COLUMNS = [*tuples.SCHEMA.names, "sentence", "parse"]


def distinct_sentences(blocks: DataFrame, n_buckets: int) -> DataFrame:
    """Blocks of `tuples.SCHEMA`, from blocks with sentences. A bucket must fit in a worker."""

    def route(tables: Iterator[Named]) -> Iterator[Routed]:
        for name, table in gathered(tables):
            sentence = table["sentence"].to_numpy()
            spread = np.where(sentence == 0, np.arange(len(table)), sentence >> 1)  # hashes are odd
            yield name, table.select(_COLUMNS), spread % n_buckets

    def reduce(parts: Iterator[Named]) -> Iterator[Named]:
        if tables := [table for _, table in parts]:
            yield "tuples", counted_once(concat(tables))

    return map_blocks(shuffle(blocks, route, n_buckets), reduce)


def counted_once(table: pa.Table) -> pa.Table:
    """The sums, given all the rows of these sentences."""
    has_sentence = table["sentence"].to_numpy() != 0
    rows, starts = sort_by(table.filter(has_sentence), ("sentence", "parse", *tuples.KEYS))
    rows = rows.take(starts)
    parse, firsts = rows["parse"].to_numpy(), run_starts(rows["sentence"].to_numpy())
    lowest = parse[firsts][run_index(firsts, len(rows))]
    return sum_by(concat([rows.filter(parse == lowest), table.filter(~has_sentence)]), tuples.KEYS)
