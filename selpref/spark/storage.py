"""Blocks to and from Parquet files, through Spark's file systems."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from selpref.columns import concat
from selpref.parquet import MAGIC, from_parquet
from selpref.spark.blocks import BLOCKS, Named, to_blocks
from selpref.spark.files import Folder, literal

FILES_AT_ONCE = 64  # an object store answers slowly, but many requests at once
_WRITING = {
    "maxRecordsPerFile": "1",
    # Tasks move their own files, or the driver would, one by one. Nothing reads them until the job has ended.
    "mapreduce.fileoutputcommitter.algorithm.version": "2",
    # On a local disk Hadoop would write a checksum beside each file, and start a `chmod` for that too.
    "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
    "fs.file.impl.disable.cache": "true",
}


def write_blocks(blocks: DataFrame, folder: str) -> None:
    """Store each block as a file under `folder/NAME/`, through Spark's file system and committer.

    The text writer puts out a value and then the line separator. With one value to a file, and the
    last four bytes of every Parquet file as the separator, it writes the block byte for byte.
    """
    place, staging = Folder(blocks.sparkSession, folder), f"_staging-{uuid.uuid4().hex}"
    without_magic = F.expr(f"cast(substring(data, 1, length(data) - {len(MAGIC)}) as string)")
    writer = blocks.select("name", without_magic.alias("value")).write.partitionBy("name")
    writer.options(**_WRITING).text(place.path(staging), compression="none", lineSep=MAGIC.decode())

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
