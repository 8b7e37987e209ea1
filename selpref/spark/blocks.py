"""Blocks: how tables travel through Spark.

The JVM takes over a microsecond for each row in each pass, which is more than all the other work on
a tuple. So a DataFrame here has one row for a whole table: its `name`, and its `data` as a Parquet
file. Spark schedules, shuffles and stores the blocks; Arrow and NumPy work on what is in them.
"""

from __future__ import annotations

import gc
import sys
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from selpref.columns import concat
from selpref.lexicon import placement
from selpref.lexicon.tables import SCHEMAS
from selpref.parquet import MAGIC, from_either, from_parquet, to_parquet, to_searchable_parquet
from selpref.spark.files import Folder, literal

BLOCKS = "name string, data binary"
ROWS_PER_BLOCK, BYTES_PER_BLOCK = 1_000_000, 64 << 20
FILES_AT_ONCE = 64  # an object store answers slowly, but many requests at once
# On a local disk Hadoop would write one beside each file, and start a `chmod` for it.
_WITHOUT_CHECKSUM_FILES = {
    "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "fs.file.impl.disable.cache": "true",
}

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


def gathered(tables: Iterable[Named]) -> Iterator[Named]:
    """Small tables of one name joined, since each block has a fixed cost."""
    held: dict[str, list[pa.Table]] = defaultdict(list)
    rows: dict[str, int] = defaultdict(int)
    size: dict[str, int] = defaultdict(int)
    for name, table in tables:
        if held[name] and (rows[name] + len(table) > ROWS_PER_BLOCK or size[name] > BYTES_PER_BLOCK):
            yield name, concat(held.pop(name))
            rows[name] = size[name] = 0
        held[name].append(table)
        rows[name] += len(table)
        size[name] += table.get_total_buffer_size()
    for name, parts in held.items():
        yield name, concat(parts)


def write_blocks(blocks: DataFrame, folder: str) -> None:
    """Store each block as a file under `folder/NAME/`, through Spark's file system and committer.

    The text writer puts out a value and then the line separator. With one value to a file, and the
    last four bytes of every Parquet file as the separator, it writes the block byte for byte.
    """
    place, staging = Folder(blocks.sparkSession, folder), f"_staging-{uuid.uuid4().hex}"
    without_magic = F.expr(f"cast(substring(data, 1, length(data) - {len(MAGIC)}) as string)")
    writer = blocks.select("name", without_magic.alias("value")).write.partitionBy("name")
    writer.options(maxRecordsPerFile="1", **_WITHOUT_CHECKSUM_FILES).text(
        place.path(staging), compression="none", lineSep=MAGIC.decode()
    )

    def moves(label: str) -> dict[str, str]:
        name, dot, mark = label.removeprefix("name=").partition(".")
        return {
            f"{staging}/{label}/{file}": f"{name}/{file.removesuffix('.txt')}{dot}{mark}.parquet"
            for file in place.sizes(f"{staging}/{label}")
        }

    with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        labels = (entry for entry in place.sizes(staging) if entry.startswith("name="))
        every = {old: new for some in pool.map(moves, labels) for old, new in some.items()}
        list(pool.map(place.move, every, every.values()))
    place.delete(staging)


def write_files(
    frame: DataFrame, function: Callable[[Iterator[pa.RecordBatch]], Iterable[Named]], folder: str
) -> None:
    """Store each table that `function` makes of a partition as a Parquet file under `folder/NAME/`."""
    write_blocks(to_blocks(frame, function), folder)


def read_blocks(spark: SparkSession, paths: Iterable[str]) -> DataFrame:
    """Parquet files, or folders of them, as blocks named for their folder."""
    paths = [literal(path) for path in paths]
    if not paths:
        return spark.createDataFrame([], BLOCKS)
    files = spark.read.format("binaryFile").load(paths)
    return files.selectExpr(
        "substring_index(substring_index(path, '/', -2), '/', 1) as name", "content as data"
    )


def read_tables(place: Folder, name: str) -> Iterator[pa.Table]:
    """The files of a small table, on the driver, a few at a time."""
    files = [f"{name}/{file}" for file in place.sizes(name)]
    with ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        for start in range(0, len(files), FILES_AT_ONCE):
            yield from map(from_parquet, pool.map(place.read, files[start : start + FILES_AT_ONCE]))


def read_table(spark: SparkSession, folder: str, name: str) -> pa.Table:
    """A small table on the driver; without rows or columns if nothing was written."""
    tables = list(read_tables(Folder(spark, folder), name))
    return concat(tables) if tables else pa.table({})
