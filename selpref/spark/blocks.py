"""Blocks: how tables travel through Spark.

The JVM takes over a microsecond for each row in each pass, which is more than all the other work on
a tuple. So a DataFrame here has one row for a whole table: its `name`, and its `data` as a Parquet
file. Spark schedules, shuffles and stores the blocks; Arrow and NumPy work on what is in them.
"""

from __future__ import annotations

import gc
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame

from selpref.columns import concat
from selpref.lexicon import placement
from selpref.lexicon.tables import SCHEMAS
from selpref.parquet import from_either, to_parquet, to_searchable_parquet

BLOCKS = "name string, data binary"
ROWS_PER_BLOCK, BYTES_PER_BLOCK = 1_000_000, 64 << 20

Named = tuple[str, pa.Table]


@cache
def _spare_from_collection(n_modules: int) -> None:
    """Spark collects garbage after each task. Walking all that was imported would take a tenth of a second."""
    gc.freeze()


def encode(name: str, table: pa.Table) -> bytes:
    return to_searchable_parquet(table.select(SCHEMAS[name].names)) if name in SCHEMAS else to_parquet(table)


def _encoded(tables: Iterable[Named]) -> Iterator[tuple[str, bytes]]:
    """The name of a block of a lexicon's table ends with the mark for its file."""
    for name, table in tables:
        yield name + (placement.mark(table) if name in SCHEMAS else ""), encode(name, table)
    _spare_from_collection(len(sys.modules))


def to_blocks(frame: DataFrame, function: Callable[[Iterator[pa.RecordBatch]], Iterable[Named]]) -> DataFrame:
    """The tables that `function` makes of each partition of any DataFrame."""

    def blocks(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for name, data in _encoded(function(iter(batches))):
            yield pa.record_batch({"name": [name], "data": pa.array([data], pa.binary())})

    return frame.mapInArrow(blocks, BLOCKS)


def decoded_blocks(batches: Iterable[Any]) -> Iterator[Named]:
    for batch in batches:
        for name, data in zip(batch["name"], batch["data"], strict=True):
            yield name, from_either(data)


def map_blocks(blocks: DataFrame, function: Callable[[Iterator[Named]], Iterable[Named]]) -> DataFrame:
    """The tables that `function` makes of each partition's tables."""

    def mapped(batches: Iterable[Any]) -> Iterator[Any]:
        import pandas as pd

        for name, data in _encoded(function(decoded_blocks(batches))):
            yield pd.DataFrame({"name": [name], "data": [data]}, dtype=object)

    return blocks.mapInPandas(mapped, BLOCKS)


def gathered(tables: Iterable[Named], most_bytes: Mapping[str, int] | None = None) -> Iterator[Named]:
    """Small tables of one name joined, since each block has a fixed cost. Some names can have a lower limit."""
    held: dict[str, list[pa.Table]] = defaultdict(list)
    rows: dict[str, int] = defaultdict(int)
    size: dict[str, int] = defaultdict(int)
    for name, table in tables:
        is_full = size[name] > (most_bytes or {}).get(name, BYTES_PER_BLOCK)
        if held[name] and (is_full or rows[name] + len(table) > ROWS_PER_BLOCK):
            yield name, concat(held.pop(name))
            rows[name] = size[name] = 0
        held[name].append(table)
        rows[name] += len(table)
        size[name] += table.get_total_buffer_size()
    for name, parts in held.items():
        yield name, concat(parts)
